from itertools import pairwise, repeat

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asr_textprep.corpus.tags import Tags
from asr_textprep.errors import TextprepError
from asr_textprep.pronounce import Phonemizer
from asr_textprep.pronounce.streaming import LONGEST_CLAUSE, clauses

TAGS = Tags()
CLAUSES = [
    "مرحبا، ",
    "السعر 3.5 أو 1,000 ريال. ",
    "قال د. أحمد و Dr. Ali: رمزك: 7305! ",
    "بعد 3، 4 أيام؟! ",
    "ولد عام 1990، ",
    "زر www.example.com/a.b?c=1 أو a.b@example.com. ",
    "قال «نعم.» ",
    "**مهم. جدا.** ",
    "[دليل، كامل](https://a.com/x) هنا. ",
    "اطلب *100# أو 5 * 3 <UNK>. ",
    '<sub alias="نعم. لا">x. y</sub>، ',
    '<say-as interpret-as="digits">1, 2. 3</say-as><break time="1s"/>',
    "<li>تفاح</li>",
    "<answer>نعم، لا</answer>. ",
    "سطر بلا نقطة\n",
    "1. الخطوة الأولى\r\n",
    "| قلم، ورق | 5. |\n",
]


def cut(text, places):
    return [text[a:b] for a, b in pairwise([0, *sorted(places), len(text)])]


@st.composite
def chunked(draw):
    text = "".join(draw(st.lists(st.sampled_from(CLAUSES), min_size=1, max_size=5)))
    return text, cut(text, draw(st.lists(st.integers(0, len(text)), max_size=40)))


@pytest.fixture(scope="module")
def phonemizer():
    return Phonemizer(punctuation=True)


def test_text_is_cut_only_at_the_ends_of_clauses():
    assert list(clauses(["".join(CLAUSES)], TAGS)) == CLAUSES
    assert list(clauses("".join(CLAUSES), TAGS)) == CLAUSES  # a character at a time


@given(chunked())
@settings(max_examples=40)
def test_phones_do_not_depend_on_the_chunks(phonemizer, example):
    text, chunks = example
    assert list(phonemizer.stream(chunks)) == list(phonemizer.stream([text]))


@given(st.lists(st.text("ب5a.،, \n*<>/[]()|`", max_size=6), max_size=20))
def test_clauses_add_up_to_the_text_however_it_is_cut(chunks):
    found = list(clauses(chunks, TAGS))
    assert "".join(found) == "".join(chunks)
    assert found == list(clauses(["".join(chunks)], TAGS))


def test_a_clause_comes_before_the_next_chunk_is_asked_for(phonemizer):
    chunks = iter(["مرح", "با، ", "كيف حالك؟", " ", "---\n", "بخير"])
    stream = phonemizer.stream(chunks)
    assert next(stream) == phonemizer("مرحبا،")
    assert chunks.__length_hint__() == 4
    assert list(stream) == [phonemizer("كيف حالك؟"), phonemizer("بخير")]


def test_the_addressee_is_remembered_to_the_end_of_the_line(phonemizer):
    _, hers, anyones = phonemizer.stream(["يا مريم، شكرا لك\nشكرا لك"])
    assert hers.endswith("l a k i")
    assert anyones == phonemizer("شكرا لك")


def test_endless_text_is_cut_or_refused(phonemizer):
    assert len(next(clauses(repeat("**كلمة [ "), TAGS))) < LONGEST_CLAUSE + 20
    with pytest.raises(TextprepError, match="the stream"):
        next(phonemizer.stream(repeat("a" * 1000)))


def test_a_chunk_that_is_no_text_is_named(phonemizer):
    with pytest.raises(TypeError, match="chunk 2 is None"):
        list(phonemizer.stream(["نعم", None]))
