import strategies
from hypothesis import given

from asr_textprep.decompose import Decomposer
from asr_textprep.diacritize import Diacritizer
from asr_textprep.models import Models
from asr_textprep.normalize.cleaner import cleaner
from asr_textprep.prepare import prepare
from asr_textprep.utterance import Utterance


def sources(utterance):
    """Each spoken word, and the stretch of the raw line that it came from."""
    rows = zip(utterance.tokens, utterance.spans(), strict=True)
    return [(t.text, utterance.raw[start:end]) for t, (start, end) in rows if not t.event]


@given(strategies.lines)
def test_as_typed_each_token_is_its_span_and_the_line_can_be_rebuilt(lines):
    for line, utterance in zip(lines, cleaner().as_typed(lines), strict=True):
        assert [line[a:b] for a, b in utterance.spans()] == [t.text for t in utterance.tokens]
        assert utterance.with_words(t.text for t in utterance.tokens if t.is_arabic) == line


@given(strategies.lines)
def test_normalized_spans_lie_in_the_raw_line(lines):
    for line, utterance in zip(lines, cleaner().normalized(lines, []), strict=True):
        spans = utterance.spans()
        assert len(spans) == len(utterance.tokens)
        assert all(0 <= start < end <= len(line) for start, end in spans)


def test_spans_survive_every_kind_of_rewriting():
    line = "\x1b[31mﻻ\x1b[0m  (كتـــاب)\u200f و قلم في ٢٥"
    (utterance,) = cleaner().normalized([line], [], marks=lambda line: False)
    assert sources(utterance) == [
        ("لا", "ﻻ"),
        ("كتاب", "كتـــاب"),
        ("وقلم", "و قلم"),
        ("في", "في"),
        ("خمسة", "٢٥"),
        ("وعشرين", "٢٥"),
    ]


def test_an_earlier_step_can_edit_the_text_and_spans_still_point_into_the_raw_line():
    utterance = Utterance(*["<b>نعم</b><br>غدا"] * 2)
    utterance.edit([(0, 3, ""), (6, 14, "، ")])
    cleaner().normalize([utterance], [])
    assert sources(utterance) == [("نعم", "نعم"), ("غدا", "غدا")]
    assert utterance.pauses() == [True, False, True]


def test_the_chooser_of_case_is_asked_once_for_all_lines(monkeypatch):
    calls = []
    engine = Models().diacritizer.get()
    rank = engine.rank
    monkeypatch.setattr(engine, "rank", lambda *given: calls.append(given) or rank(*given))
    cleaner().normalized(["في 3 أيام", "نعم"], [])
    assert not calls
    cleaner().normalized(["ابتسم 3 طلاب", "نعم", "جاء 20 رجلا"], [])
    assert len(calls) == 1


def test_a_tag_in_arabic_script_is_no_word_in_any_stage(write, tmp_path):

    line = "قال [موسيقى] غيرواضح <وبالباب>"
    assert Diacritizer(tags=["<وبالباب>"])(line).split()[1:] == line.split()[1:]
    assert Decomposer(tags=["<وبالباب>"])(line) == line
    prepare(write("a.txt", "قال [موسيقى] غيرواضح"), tmp_path / "out")
    for name in ("phoneme", "d2-grapheme"):
        entries = (tmp_path / "out/dict" / name / "lexicon.txt").read_text("utf-8").splitlines()
        assert {"غيرواضح SPN", "[موسيقى] SPN"} <= set(entries)
