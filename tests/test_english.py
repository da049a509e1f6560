import subprocess
import sys

import numpy as np
import pytest
from conftest import lines_of, snapshot
from hypothesis import given
from hypothesis import strategies as st

from asr_textprep.english import load_english, train_english
from asr_textprep.english.align import align
from asr_textprep.english.dictionary import PHONES
from asr_textprep.errors import TextprepError
from asr_textprep.lexicon import build_lexicon
from asr_textprep.models.handles import BUNDLED
from asr_textprep.ngram import NumberedText, estimate
from asr_textprep.ngram.shrink import shrink
from asr_textprep.pronounce import Phonemizer
from asr_textprep.pronounce.accent import in_arabic
from asr_textprep.pronounce.foreign import foreign_phones
from asr_textprep.pronounce.latin import say_latin
from asr_textprep.pronounce.phones import PHONES as ARABIC_PHONES
from asr_textprep.pronounce.phones import STEM_START, SYMBOLS
from asr_textprep.script.dialect import MSA
from asr_textprep.script.words import WORD

ipa = Phonemizer("ipa")

ONSETS = {"b": "B", "d": "D", "m": "M", "t": "T", "ch": "CH", "l": "L"}
RHYMES = {"it": "IH1 T", "ite": "AY1 T", "am": "AE1 M", "ame": "EY1 M", "ax": "AE1 K S"}
RHYMES |= {"im": "IH1 M", "ime": "AY1 M", "at": "AE1 T", "ate": "EY1 T", "ix": "IH1 K S"}
UNSEEN = {"chime": "CH AY M", "dax": "D AE K S", "lam": "L AE M", "bame": "B EY M"}
DICTIONARY = "".join(
    f"{onset}{rhyme} {first} {rest}\n"
    for onset, first in ONSETS.items()
    for rhyme, rest in RHYMES.items()
    if onset + rhyme not in UNSEEN
)


@pytest.mark.parametrize(
    ("rule", "text", "sound"),
    [
        ("a silent e", "mile", "maːjl"),
        ("irregular words", "the one knife", "ðaː wan naːjf"),
        ("a weak vowel follows its letter", "computer nation", "kumpjuːtar najʃin"),
        ("a first vowel takes a hamza", "app ink oak", "ʔaːp ʔink ʔuːk"),
        ("a glide between vowels", "radio", "rajdiːjuː"),
        ("ng", "king bank finger", "kinɡ baːnk finɡar"),
        ("no Arabic proclitic is heard", "faster", "faːstar"),
        ("Arabic names keep kh and q", "Khalid Iraq", "xaːlid ʔiraːq"),
        ("CamelCase", "getFileName", "ɡitfaːjlnajm"),
        ("an acronym inside CamelCase", "myPDFReader", "maːjpiːdiːʔifriːdar"),
        ("a compound that is one word", "WiFi Sci-Fi", "waːjfaːj saːjfaːj"),
        ("a letter before a word", "iCloud e-book", "ʔaːjklaːwd ʔiːbuːk"),
        ("x before a consonant", "Xray", "ʔiksraj"),
        ("apostrophes", "I'm don’t DON'T", "ʔaːjm duːnt duːnt"),
        ("accents", "café", "kafaj"),
        ("acronyms", "US HDMI sms", "juːʔis ʔitʃdiːʔimʔaːj ʔisʔimʔis"),
        ("an acronym's plural", "CDs", "siːdiːz"),
        ("words in capitals", "NASA NIGHT", "naːsaː naːjt"),
        ("a title", "Mr MR", "mistar ʔimʔaːr"),
    ],
)
def test_english_in_arabic_phones(rule, text, sound):
    assert ipa(text).replace(" ", "").replace("_", " ") == sound


def test_a_listed_word_wins_and_lexicons_agree(write, tmp_path):
    words = write("words.tsv", "Nike\tنَايْكْ\n")
    say = Phonemizer(words=words)
    assert say("nike") == "n aa y k" != Phonemizer()("nike")
    build_lexicon(write("text.txt", "قال Nike faster SmartHome\n"), tmp_path / "dict", words=words)
    lexicon = dict(line.split(None, 1) for line in lines_of(tmp_path / "dict" / "lexicon.txt"))
    for word in ("Nike", "faster", "SmartHome"):
        assert lexicon[word] == say(word)


@given(st.lists(st.text("aeioubcghklnqstwxyAEIMSTX'-.1é", min_size=1, max_size=70), max_size=4))
def test_any_token_gets_declared_phones_whatever_its_batch(tokens):
    declared = {STEM_START, *map(SYMBOLS.get, ARABIC_PHONES)}
    for token, words in say_latin(tokens).items():
        assert words == say_latin([token])[token]
        assert all(map(WORD.fullmatch, words))
        assert set(foreign_phones(words, MSA)) <= declared
        assert words or not any(map(str.isalpha, token))


def test_every_english_phone_has_an_arabic_one():
    assert all(in_arabic([("z", [phone])]).phones for phone in PHONES)


def test_arabic_and_acronyms_do_not_load_the_model():
    code = (
        "import sys; from asr_textprep.pronounce import Phonemizer;"
        "Phonemizer()('قناة BBC [noise]'); print('asr_textprep.english' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_the_bundled_model_fits_its_budget():
    assert sum(path.stat().st_size for path in (BUNDLED / "english").iterdir()) <= 4_000_000


def test_letters_are_aligned_with_none_one_or_two_phones():
    entries = {word: tuple(said.split()) for word, said in UNSEEN.items()}
    for word, *phones in map(str.split, DICTIONARY.replace("1", "").splitlines()):
        entries[word] = tuple(phones)
    aligned = align(entries | {"w": ("D", "AH", "B")})
    assert aligned["dax"] == [("d", ("D",)), ("a", ("AE",)), ("x", ("K", "S"))]
    assert aligned["bame"] == [("b", ("B",)), ("a", ("EY",)), ("m", ("M",)), ("e", ())]
    assert "w" not in aligned


def test_a_trained_model_reads_new_words_and_keeps_irregular_ones(cli, write, tmp_path):
    run = cli("train", "english", write("dict", DICTIONARY + "blite B L IH1 T\n"), "-o", "model")
    assert "from 57 words" in run.stderr
    read = load_english(tmp_path / "model").read([*UNSEEN, "blite"])
    assert [" ".join(word.phones) for word in read] == [*UNSEEN.values(), "B L IH T"]


def test_every_edition_of_the_dictionary_gives_the_same_model(write, tmp_path):
    old = ";;; header\n\n!MARK  M AA1 R K\n" + DICTIONARY.upper() + "BIT(1)  B IY1 T\n"
    editions = [
        DICTIONARY.replace("\n", " # a comment\n"),
        DICTIONARY.replace("1", ""),
        "\ufeff" + old.replace("\n", "\r\n"),
    ]
    models = set()
    for text in editions:
        train_english(write("dict", text), tmp_path / "model")
        models.add(snapshot(tmp_path / "model")["tuples.npz"])
    assert len(models) == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("bit B IH T\nbat b æ t\n", "dict:2: æ is not an ARPAbet phone"),
        ("bit\n", "dict:1: bit has no phones"),
        (";;; nothing\n", "has no English words"),
    ],
)
def test_a_bad_dictionary_is_refused(write, tmp_path, text, message):
    with pytest.raises(TextprepError, match=message):
        train_english(write("dict", text), tmp_path / "model")
    assert not (tmp_path / "model").exists()


def test_a_shrunk_model_fits_its_size_and_still_sums_to_one():
    text = NumberedText(DICTIONARY.splitlines())
    model = shrink(estimate(text.words, text.tokens, 5), text.tokens, 150)
    assert 100 < sum(model.counts[1:]) <= 150
    tokens = np.arange(len(model.words))
    for context in range(len(model.keys)):
        scores, _ = model.look_up(np.full(len(tokens), context), tokens)
        assert (10**scores).sum() == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize(
    ("text", "sound"),
    [
        ("Khaled MOHAMMED ALI", "xaːlid muħammad ʕaliː"),
        ("fatima", "faːtˤima"),
        ("omarhassan", "ʕumarħasan"),
        ("Abdul-Aziz", "ʕabdulʕaziːz"),
        ("ahmed.ali92@gmail.com", "ʔaħmad duːt ʕaliː"),
    ],
)
def test_arabic_names_in_latin_letters_are_said_as_arabic(text, sound):
    assert ipa(text).replace(" ", "").replace("_", " ").startswith(sound)
