"""The paper's two encodings of a vowelized line. Both read its `SYMBOLS`, with 0 between tokens.

One to one, each symbol and its marks are one class. One to many, each is an output of its own, as
in Unicode. Sukun is in neither: the convention says where it is written.
"""

from collections.abc import Iterable

from asr_textprep.diacritize.bilstm.symbols import SYMBOLS
from asr_textprep.diacritize.convention import LABELS
from asr_textprep.script.letters import MARKS, SUKUN

_MARKS = MARKS.replace(SUKUN, "")
CLASSES = len(SYMBOLS) * len(LABELS)
# The transducer's last output means "read the next letter".
BLANK = len(SYMBOLS) + len(_MARKS)

# Symbols, each with its label.
Marked = list[tuple[int, str]]


def to_classes(line: Marked) -> list[int]:
    return [symbol * len(LABELS) + LABELS.index(label) for symbol, label in line]


def from_classes(classes: Iterable[int]) -> Marked:
    return [(code // len(LABELS), LABELS[code % len(LABELS)]) for code in classes]


def to_outputs(line: Marked) -> list[int]:
    marks = {label: [len(SYMBOLS) + _MARKS.index(mark) for mark in label] for label in LABELS}
    return [output for symbol, label in line for output in (symbol, *marks[label])]


def from_outputs(outputs: Iterable[int]) -> Marked:
    line: Marked = []
    for output in outputs:
        if output < len(SYMBOLS):
            line.append((output, ""))
        elif line:
            line[-1] = line[-1][0], line[-1][1] + _MARKS[output - len(SYMBOLS)]
    return line
