"""The review of the commonest stems. Both actions filter vowelized text from standard input.

`list` prints the stems to review. `mend` applies the review, `stems.tsv`, in which a row is a
stem that is no word, or not the usual form, and the right one. It leaves proofread sentences out.
"""

import argparse
import re
import sys
from collections import Counter

from marks import LABELS, checksum, proofread_marks

from asr_textprep.script.letters import ALEF, FATHATAN, LETTERS, MARKS, SHADDA, strip_marks
from asr_textprep.script.words import WORD, parse_word

# The article, with any conjunction and preposition.
_PROCLITICS = re.compile(f"(?:(?:[وف]َ)?(?:(?:بِ|كَ)?ال|لِل)ْ?(?=[{LETTERS}]))?")
_CONJUNCTIONS = ("وَ", "فَ")
_ENDING = re.compile(f"(?:{FATHATAN}{ALEF}|[{MARKS.replace(SHADDA, '')}])?$")


def parts(token: str) -> tuple[str, str, str, str]:
    """A word's proclitics, the shadda that the article gives it, its stem, and its ending."""
    word = str(parse_word(token))
    start, end = _PROCLITICS.match(word).end(), _ENDING.search(word).start()
    doubled = SHADDA * (start > 0 and word[start + 1 : start + 2] == SHADDA)
    return (
        word[:start],
        doubled,
        word[start : start + 1] + word[start + 1 + len(doubled) : end],
        word[end:],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["list", "mend"])
    parser.add_argument("--stems", type=int, default=20_000, help="how many to list")
    args = parser.parse_args()
    if args.action == "list":
        counts = Counter[str]()
        for token, count in Counter(WORD.findall(sys.stdin.read())).items():
            counts[parts(token)[2]] += count
        for stem in [
            s for s in counts if s.startswith(_CONJUNCTIONS) and counts[s[2:]] > counts[s]
        ]:
            counts[stem[2:]] += counts.pop(stem)
        listed = (stem for stem, _ in counts.most_common() if len(strip_marks(stem)) > 1)
        print(*list(listed)[: args.stems], sep="\n")
        return
    rows = (LABELS / "stems.tsv").read_text("utf-8").splitlines()
    right, proofread = dict(row.split("\t") for row in rows), proofread_marks()

    def mended(match: re.Match[str]) -> str:
        proclitics, doubled, stem, ending = parts(match[0])
        if stem not in right and stem.startswith(_CONJUNCTIONS) and len(stem) > 8:
            proclitics, stem = proclitics + stem[:2], stem[2:]
        new = right.get(stem)
        return f"{proclitics}{new[0]}{doubled}{new[1:]}{ending}" if new else match[0]

    sys.stdout.writelines(
        WORD.sub(mended, x) for x in sys.stdin if checksum(x.strip()) not in proofread
    )


if __name__ == "__main__":
    main()
