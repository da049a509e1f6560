"""Lines for property tests: real words, random letters and marks, and arbitrary Unicode."""

import random
from typing import get_args

from conftest import EXAMPLE, lines_of
from hypothesis import strategies as st

from asr_textprep.script.dialect import DialectOption
from asr_textprep.script.letters import LETTERS, MARKS

WORDS = sorted({word for line in lines_of(EXAMPLE) for word in line.split()[1:]})
# Lines that show their dialect, so that `auto` meets some.
DIALECT_LINES = [
    "انا مش عارف اعمل ايه دلوقتي في الموضوع ده",
    "شو بدك تعمل هلق ما بعرف ليش هيك صار",
    "وش تبي الحين ترا مدري وش السالفة",
    "واش نتا غادي تمشي دابا حيت بغيت نشوفك بزاف",
]
AWKWARD = [
    *("C++", "+", "و+", "ال+", "و\\+", "وب+", "و+20", "<UNK>", "<unk>", "<s>", "#0", "3.5", "40%"),
    *("«والكتاب»", "ﻻ", "ﺑﺎﺏ", "ﷺ", "کی", "هٰذا", "ٱلْكِتَٰبُ", "جداً", "إلاّ", "لاَ", "بـ", "َ", "و"),
    *("ا\u0654ن", "ك\u200fتب", "😀", "Привет", "café", "عبدالله", "مازال", "وخمسمائة"),
    *(
        "و@@",
        "a@@",
        "▁",
        "2015/3/9",
        "7:20",
        "الـ21",
        "$30",
        "5كم",
        "1436هـ",
        "د.",
        "½",
        "-",
        "(",
        "10-15",
    ),
]
_ODD_CHARACTERS = "ـٰ\u0654\u200dٱی+\\.،5"

letters_and_marks = st.text(
    LETTERS + "اااللويى" + MARKS * 2 + _ODD_CHARACTERS, min_size=1, max_size=9
)
tokens = st.one_of(
    st.sampled_from(WORDS),
    st.sampled_from(AWKWARD),
    letters_and_marks,
    st.text(st.characters(codec="utf-8", exclude_characters="\n\r\0"), max_size=4),
)
_any_line = st.lists(tokens, max_size=12).map(" ".join)
_dialect_line = st.tuples(st.sampled_from(DIALECT_LINES), tokens, tokens).map(" ".join)
line = st.one_of(_any_line, _any_line, _dialect_line)
dialects = st.sampled_from(get_args(DialectOption))
lines = st.lists(line, max_size=8)


def shuffled_lines(count, seed=0):
    rng = random.Random(seed)
    return [" ".join(rng.choices(WORDS, k=rng.randint(0, 25))) for _ in range(count)]
