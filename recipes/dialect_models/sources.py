"""Writes the training files of the dialect model, from our labels and from DATA/dialects.

DIALECT-{words,headwords,sentences}.tsv and maknuune.tsv have IPA. The *.txt files are vowelized.
"""

import argparse
import bz2
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from dialects import TEXTS, items
from marks import LABELS, checksum

from asr_textprep.diacritize import Diacritizer
from asr_textprep.diacritize.convention import VOWEL_LETTERS
from asr_textprep.script.letters import (
    ALEF,
    ARTICLE,
    BEH,
    DAMMA,
    FATHA,
    KAF,
    KASRA,
    LAM,
    MEEM,
    NOON,
    SHADDA,
    SUKUN,
    TEH,
    WAW,
    YEH,
)
from asr_textprep.script.words import WORD, Word, parse_word

# What a phone that varies by place is in Amman and Jerusalem.
URBAN = {"dʒ": "ʒ", "q": "ʔ", "ð": "z", "θ": "s", "ðˤ": "zˤ"}
HELPED = re.compile("([aeiou](?:dʒ|[^aeiouː]ˤ?))[eiou](dʒ|[^aeiouː]ˤ?)$")
BEFORE_NOUN = re.compile("و?[بلع]?(?:ه?ال|ل)?")


def rows(data: Path, name: str) -> list[list[str]]:
    with bz2.open(data / "dialects" / f"{name}.tsv.bz2", "rt", encoding="utf-8") as table:
        return [line.rstrip("\n").split("\t") for line in table][1:]


def sentences(data: Path, dialect: str, part: str) -> list[tuple[str, str]]:
    """The transcribed lines of a dialect's `sentences` or `dev`, each with its IPA."""
    path = LABELS / "dialects" / f"{dialect}-{part}.tsv"
    said = dict(row.split("\t") for row in path.read_text("utf-8").splitlines())
    return [(x, said[key]) for x in items(data, dialect, part) if (key := checksum(x)) in said]


def maknuune(data: Path) -> Iterator[str]:
    """Its imperatives are left out: most are spelled like the commoner past tense."""
    for word, _, ipa, pos, form in rows(data, "maknuune"):
        if (
            form == "c."
            or not WORD.fullmatch(word)
            or not re.fullmatch(r"[^\W\d]+", re.sub("[()]", "", ipa))
        ):
            continue
        said = re.sub(r"\((.*?)\)", lambda match: URBAN.get(match[1], match[1]), ipa)
        said = said.replace("dʒ", "ʒ").removeprefix("ʔ" * word.startswith(ALEF))
        yield f"{word}\t{said}"
        if (pos, form) == ("verb", "i.") and re.match("j[aeiou]", said):  # jiktib, b-iktib
            yield f"{BEH}{word[1:]}\tb+{said[1:]}"
            if len(said) % 4 == 0:  # "we" takes m-, and a sample shows that
                yield f"{MEEM}{NOON}{word[1:]}\tm+n{said[1:]}"


def with_long_ka(lines: Iterable[str]) -> Iterator[str]:
    """Moroccan's ka- is often spelled with an alef, which our corpus seldom has."""
    for number, line in enumerate(lines):
        yield line
        if number % 2 and re.fullmatch(f"{KAF}[{YEH}{TEH}{NOON}].*\tka[+][^|]*", line):
            yield KAF + ALEF + line[1:].replace("ka+", "kaː+")


class HelpingVowels:
    """Levantine nouns such as ʃaʕb, "people", are also said ʃaʕeb.

    Maknuune and our labels mostly write that helping vowel. The plain form is put first, as other
    dictionaries have it.
    """

    def __init__(self, data: Path) -> None:
        entries = [
            (word, pos, form)
            for word, _, ipa, pos, form in rows(data, "maknuune")
            if len(word) == 3 and HELPED.search(re.sub("[()]", "", ipa))
        ]
        # These have a second vowel of their own: simeʕ, "he heard", and kutob, "books".
        self._others = {word for word, pos, form in entries if pos == "verb" or form == "pl."}
        nouns = sorted({word for word, pos, _ in entries if pos != "verb"})
        standard = map(parse_word, Diacritizer(dialect="msa").lines(ARTICLE + x for x in nouns))
        self._nouns = {word.letters[2:] for word in standard if word.marks[-2] == SUKUN}

    def _plain(self, word: str, said: str) -> str:
        before, stem, helped = word[:-3], word[-3:], HELPED.search(said)
        if not (helped and stem in self._nouns and BEFORE_NOUN.fullmatch(before)):
            return said
        is_noun = before.endswith(LAM) or stem not in self._others or helped[0].startswith("a")
        return HELPED.sub(r"\1\2", said) if is_noun else said

    def __call__(self, row: str) -> str:
        text, said = row.split("\t")
        if " " in text:
            return f"{text}\t{' '.join(map(self._plain, text.split(), said.split()))}"
        variants = [x for form in said.split("|") for x in (self._plain(text, form), form)]
        return f"{text}\t{'|'.join(dict.fromkeys(variants))}"


def with_sukuns(form: str) -> str:
    """The tables leave sukun out, and write eː and oː as iː and uː. The model decides on those."""
    letters, marks = parse_word(form)
    filled = []
    for i, (letter, mark) in enumerate(zip(letters, marks, strict=True)):
        after = letters[i + 1 : i + 2] + "".join(marks[i + 1 : i + 2])
        if mark[-1:] + after in (KASRA + YEH, DAMMA + WAW) and i + 2 < len(letters):
            filled.append(mark[:-1])
        elif mark.endswith((FATHA, KASRA, DAMMA, SUKUN)) or letter in VOWEL_LETTERS + WAW + YEH:
            filled.append(mark)
        elif letter == LAM and SHADDA in after and not mark:
            filled.append("")
        else:
            filled.append(mark + (FATHA if after in tuple(VOWEL_LETTERS) else SUKUN))
    return str(Word(letters, tuple(filled)))


def vowelized(forms: Iterable[str]) -> list[str]:
    marked = (form for form in forms if WORD.fullmatch(form) and any(parse_word(form).marks))
    return sorted(set(map(with_sukuns, marked)))


def egyptian_verbs(data: Path) -> Iterator[str]:
    """The "he" forms, in the past and present, of verbs whose stem is whole."""
    for _, aspect, stem, _, _, suffixes, kind, *_ in rows(data, "egyptian-verb-stems"):
        if aspect != "CV" and suffixes != "c-suff" and "defective" not in kind:
            yield (YEH + KASRA) * (aspect == "IV") + stem.replace("#", "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--every", type=int, default=1, help="keep one line in so many")
    args = parser.parse_args()
    files: dict[str, Iterable[str]] = {"maknuune.tsv": maknuune(args.data)}
    for dialect in TEXTS:
        files[f"{dialect}-sentences.tsv"] = map(
            "\t".join, sentences(args.data, dialect, "sentences")
        )
        for name in (f"{dialect}-words.tsv", f"{dialect}-headwords.tsv"):
            files[name] = (LABELS / "dialects" / name).read_text("utf-8").splitlines()
    forms = [form for _, form, *_ in rows(args.data, "inflections-egyptian")]
    files["egyptian-inflections.txt"] = vowelized(forms)
    files["egyptian-verbs.txt"] = vowelized(egyptian_verbs(args.data))
    files["moroccan-words.tsv"] = with_long_ka(files["moroccan-words.tsv"])
    plain_first = HelpingVowels(args.data)
    for name, lines in files.items():
        if name.startswith(("levantine", "maknuune")):
            lines = map(plain_first, lines)
        Path(name).write_text("\n".join([*lines][:: args.every]) + "\n", "utf-8")


if __name__ == "__main__":
    main()
