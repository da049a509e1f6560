"""Maps the morphemes to words, and prints the error rates. Run in the work folder."""

from functools import cache, partial
from itertools import pairwise
from pathlib import Path

from figures import SETS, differences, rates, table

from asr_textprep.backmap import Backmapper

LEXICONS = {
    "every": "Every variant",
    "text": "Likely by the text",
    "audio": "Likely by the audio",
}


@cache
def words(method: str, part: str) -> Path:
    mapped = Path("decode", f"{part}.{method}.words.text")
    Backmapper("text/train/backmapper").files([f"decode/{part}.{method}.text"], mapped)
    return mapped


def size(lexicon: str) -> str:
    return f"{len(Path('lexicon', lexicon, 'lexicon.txt').read_bytes().splitlines()):,}"


if __name__ == "__main__":
    print(Path("corpus/origin.txt").read_text("utf-8").strip())
    systems = {title: partial(words, name) for name, title in LEXICONS.items()}
    table(
        "WER, %, of `ctc_decoder` by its lexicon, and of greedy decoding to the nearest spelling.",
        ["Lexicon", "Pronunciations", *SETS],
        [
            *([title, size(name), *rates(systems[title])] for name, title in LEXICONS.items()),
            ["Greedy", size("text"), *rates(partial(words, "greedy"))],
        ],
    )
    differences(systems, pairwise(reversed(systems)))
