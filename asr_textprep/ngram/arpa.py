"""ARPA files."""

from functools import cache
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from asr_textprep.ngram.model import NgramModel

_ROWS = 100_000


def _objects(texts: list[str]) -> NDArray[Any]:
    return np.array([text.encode() for text in texts], object)


@cache
def _thousandths() -> NDArray[Any]:
    return _objects([f"{i:03}" for i in range(1000)])


def _numbers(values: NDArray[np.float32], before: str) -> list[NDArray[Any]]:
    """Two columns of shared strings that spell each value to six decimals.

    Formatting millions of floats one by one would take most of the time.
    """
    high, low = np.divmod(np.rint(np.abs(values) * np.float64(1e6)).astype(np.int64), 1000)
    signed = high * 2 + (values < 0)
    used = np.flatnonzero(np.bincount(signed))
    table = np.empty(used[-1] + 1, object)
    table[used] = _objects([f"{before}{'-' * (i % 2)}{i // 2 / 1000:.3f}" for i in used.tolist()])
    return [table[signed], _thousandths()[low]]


def write_arpa(model: NgramModel, stream: IO[bytes]) -> None:
    counts = "".join(f"ngram {n}={count}\n" for n, count in enumerate(model.counts, 1))
    stream.write(f"\\data\\\n{counts}".encode())
    first, later = (_objects([space + word for word in model.words]) for space in "\t ")
    for n in range(1, model.order + 1):
        stream.write(f"\n\\{n}-grams:".encode())
        for start in range(model.bounds[n - 1], model.bounds[n], _ROWS):
            rows = np.arange(start, min(start + _ROWS, model.bounds[n]))
            words: list[NDArray[Any]] = []
            nodes = rows
            for place in reversed(range(n)):
                nodes, tokens = np.divmod(model.keys[nodes], len(model.words))
                words.insert(0, (later if place else first)[tokens])
            backoffs = _numbers(model.backoffs[rows], "\t") if n < model.order else []
            table = np.stack([*_numbers(model.log_probs[rows], "\n"), *words, *backoffs], 1)
            stream.write(b"".join(table.ravel().tolist()))
        stream.write(b"\n")
    stream.write(b"\n\\end\\\n")
