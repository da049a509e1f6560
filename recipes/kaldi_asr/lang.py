"""Turns a dict directory into the tables, topology and lexicon transducers that Kaldi reads.

    lang.py DICT LANG

The transducers are written as text, for fstcompile.
"""

import math
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

Entry = tuple[str, float, list[str]]
START, LOOP, SILENT = range(3)
EVEN = math.log(2)


def disambiguated(entries: list[Entry]) -> Iterator[Entry]:
    """A pronunciation that is shared, or that starts another, ends in a symbol of its own."""
    shared = Counter(tuple(phones) for _, _, phones in entries)
    starts = {phones[:n] for phones in shared for n in range(1, len(phones))}
    used = Counter()
    for word, probability, phones in entries:
        if shared[key := tuple(phones)] > 1 or key in starts:
            used[key] += 1
            phones = [*phones, f"#{used[key]}"]
        yield word, probability, phones


def transducer(entries: Iterable[Entry], silence: list[str]) -> Iterator[str]:
    """Words one after another, with even odds of `silence` before, between and after them."""
    yield from (f"{START} {state} <eps> <eps> {EVEN}" for state in (LOOP, SILENT))
    last = SILENT
    for phone in silence[:-1]:
        yield f"{last} {(last := last + 1)} {phone} <eps>"
    yield f"{last} {LOOP} {silence[-1]} <eps>"
    for word, probability, phones in entries:
        state, cost = LOOP, -math.log(probability)
        for phone in phones[:-1]:
            yield f"{state} {(last := last + 1)} {phone} {word} {cost}"
            state, word, cost = last, "<eps>", 0
        yield from (f"{state} {end} {phones[-1]} {word} {cost + EVEN}" for end in (LOOP, SILENT))
    yield str(LOOP)


def topology(phones: Iterable[int], states: int) -> str:
    rows = (
        f"<State> {i} <PdfClass> {i} <Transition> {i} 0.6 <Transition> {i + 1} 0.4 </State>"
        for i in range(states)
    )
    return f"<TopologyEntry> <ForPhones> {' '.join(map(str, phones))} </ForPhones>\n" + "\n".join(
        [*rows, f"<State> {states} </State> </TopologyEntry>"]
    )


def main(source: Path, lang: Path) -> None:
    def read(name: str) -> list[list[str]]:
        return [line.split() for line in (source / name).read_text("utf-8").splitlines()]

    entries = [(word, float(p), phones) for word, p, *phones in read("lexiconp.txt")]
    units = [row[0] for name in ("silence", "nonsilence") for row in read(f"{name}_phones.txt")]
    (silence,) = read("optional_silence.txt")
    marked = list(disambiguated(entries))
    count = len({phones[-1] for _, _, phones in marked} - {*units})
    symbols = [f"#{n}" for n in range(count + 2)]
    phone_ids = {phone: i for i, phone in enumerate(["<eps>", *units, *symbols])}
    vocabulary = ["<eps>", *dict.fromkeys(word for word, _, _ in entries), "#0", "<s>", "</s>"]
    word_ids = {word: i for i, word in enumerate(vocabulary)}
    files = {
        "phones.txt": (f"{phone} {i}" for phone, i in phone_ids.items()),
        "words.txt": (f"{word} {i}" for word, i in word_ids.items()),
        "disambig.int": (phone_ids[symbol] for symbol in symbols),
        "sets.int": (phone_ids[unit] for unit in units),
        "roots.int": (f"shared split {phone_ids[unit]}" for unit in units),
        "topo": ["<Topology>", topology(map(phone_ids.get, units), 3), "</Topology>"],
        "L.txt": transducer(entries, silence),
        # The grammar's back-off symbol passes through.
        "L_disambig.txt": [*transducer(marked, [*silence, symbols[-1]]), f"{LOOP} {LOOP} #0 #0"],
        "align_lexicon.int": (
            " ".join(map(str, [word_ids[word], word_ids[word], *map(phone_ids.get, phones)]))
            for word, _, phones in [("<eps>", 1, silence), *entries]
        ),
    }
    lang.mkdir(parents=True, exist_ok=True)
    for name, lines in files.items():
        (lang / name).write_text("".join(f"{line}\n" for line in lines), "utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
