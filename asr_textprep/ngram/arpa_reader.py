"""Reading ARPA files, ours or another toolkit's."""

import re
from array import array
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asr_textprep.errors import TextprepError
from asr_textprep.ngram.model import NEVER, NgramModel
from asr_textprep.ngram.text import SPECIAL_WORDS, START_ID, UNKNOWN_ID

_DECLARED = re.compile(r"ngram\s+\d+\s*=\s*(\d+)")
_REMEDY = "Check that it is a whole ARPA file."


class _Section(NamedTuple):
    tokens: NDArray[np.int32]
    log_probs: NDArray[np.float32]
    backoffs: NDArray[np.float32]


class _Parser:
    def __init__(self, lines: Iterable[str], name: str) -> None:
        self._name, self._number = name, 0
        self._lines = self._numbered(lines)
        self.words = list(SPECIAL_WORDS)
        self._ids = {word: i for i, word in enumerate(self.words)} | {"<unk>": UNKNOWN_ID}

    def _numbered(self, lines: Iterable[str]) -> Iterator[str]:
        for self._number, line in enumerate(lines, 1):
            if line := line.strip(" \t\r\n"):
                yield line

    def _refusal(self, cause: str) -> TextprepError:
        return TextprepError(f"{self._name}:{self._number}: {cause}. {_REMEDY}")

    def sections(self) -> Iterator[_Section]:
        if "\\data\\" not in self._lines:  # anything may stand before it
            raise self._refusal("no \\data\\ line")
        counts = []
        while declared := _DECLARED.fullmatch(line := next(self._lines, "")):
            counts.append(int(declared[1]))
        for order, count in enumerate(counts or [0], 1):
            if line != f"\\{order}-grams:":
                raise self._refusal(f"expected \\{order}-grams:")
            yield self._section(order, count)
            line = next(self._lines, "")
        if line != "\\end\\":
            raise self._refusal("expected \\end\\")

    def _section(self, order: int, count: int) -> _Section:
        tokens, scores, ids = array("i"), array("f"), self._ids
        try:
            for _ in range(count):
                line = next(self._lines, "").replace("\t", " ")
                # Other kinds of space can be part of a word.
                fields = list(filter(None, line.split(" "))) if "  " in line else line.split(" ")
                (backoff,) = fields[order + 1 :] or ["0"]
                if order == 1 and fields[order] not in ids:
                    ids[fields[1]] = len(self.words)
                    self.words.append(fields[1])
                tokens.fromlist([ids[fields[i]] for i in range(1, order + 1)])
                scores.fromlist([float(fields[0]), float(backoff)])
        except (IndexError, ValueError):
            raise self._refusal(f"expected one of the {count:,} declared {order}-grams") from None
        except KeyError as error:
            raise self._refusal(f"the word {error} is not among the 1-grams") from None
        values = np.maximum(np.frombuffer(scores, np.float32), NEVER)
        if not np.isfinite(values).all():
            raise self._refusal(f"a {order}-gram's score is not a number")
        return _Section(
            np.frombuffer(tokens, np.int32).reshape(-1, order), values[::2], values[1::2]
        )


def read_arpa(lines: Iterable[str], name: str) -> NgramModel:
    """The model in the `lines` of the file `name`. Both spellings of <unk> are the unknown word."""
    parser = _Parser(lines, name)
    sections = parser.sections()
    tokens, log_probs, backoffs = next(sections)
    model = NgramModel.of_unigrams(parser.words, np.full(len(parser.words), NEVER))
    model.log_probs[tokens[:, 0] + 1], model.backoffs[tokens[:, 0] + 1] = log_probs, backoffs
    model.log_probs[START_ID + 1] = NEVER
    for order, (tokens, log_probs, backoffs) in enumerate(sections, 2):
        contexts = tokens[:, 0].astype(np.int64) + 1
        for column in tokens.T[1:-1]:
            contexts, found = model.children(contexts, column)
            if not found.all():
                ngram = " ".join(model.words[token] for token in tokens[found.argmin()])
                raise TextprepError(f"{name}: '{ngram}' is listed, but not its start. {_REMEDY}")
        keys, rows = np.unique(contexts * len(model.words) + tokens[:, -1], return_index=True)
        model = model.with_order(keys, log_probs[rows])
        model.backoffs[model.nodes(order)] = backoffs[rows]
    model.backoffs[model.nodes(model.order)] = 0
    return model
