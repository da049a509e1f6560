"""Write the two tables of `normalize` that come from word counts.

    python recipes/tables/word_tables.py TEXT...

TEXT is plain or bzip2 text in careful spelling. The bundled tables are from Arabic Wikipedia and
the Hindawi Foundation's novels.
"""

import argparse
import bz2
import re
import textwrap
from collections import Counter
from pathlib import Path

from asr_textprep.normalize import final_yeh
from asr_textprep.script.letters import (
    ALEF_MAKSURA,
    ARTICLE,
    BEH,
    LAM,
    LETTERS,
    WAW,
    YEH,
    bare_alefs,
    strip_marks,
)

NORMALIZE = Path(final_yeh.__file__).parent
FEWEST = 3


def count_words(paths: list[Path]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for path in paths:
        with (bz2.open if path.suffix == ".bz2" else open)(path, "rt", encoding="utf-8") as lines:
            for line in lines:
                counts.update(re.findall(f"[{LETTERS}]+", bare_alefs(strip_marks(line))))
    return counts


def final_letters(counts: Counter[str]) -> dict[str, str]:
    """Each word's commoner ending, where the shorter words in the table would give the other."""
    stems = {word[:-1] for word in counts if word.endswith((YEH, ALEF_MAKSURA)) and len(word) > 1}
    table: dict[str, str] = {}
    for stem in sorted(stems, key=lambda stem: (len(stem), stem)):
        letter = max(YEH, ALEF_MAKSURA, key=lambda letter: counts[stem + letter])
        if counts[stem + letter] >= FEWEST and letter != final_yeh.look_up(stem, table):
            table[stem] = letter
    return table


def nouns_like_proclitics(counts: Counter[str]) -> list[str]:
    """The first letter is a word's own if the article often stands before it."""
    return sorted(
        word
        for word, count in counts.items()
        if word.startswith((WAW, BEH, LAM, ARTICLE))
        and len(word) > 2
        and counts[ARTICLE + word] >= max(FEWEST, count / 4)
        and (word.startswith(ARTICLE) or counts[ARTICLE + word] * 20 > counts[ARTICLE + word[1:]])
    )


def write(path: Path, header: str, words: list[str]) -> None:
    comments = [f"# {header}", "# Written by recipes/tables/word_tables.py."]
    path.write_text("\n".join([*comments, *textwrap.wrap(" ".join(words), 120), ""]), "utf-8")
    print(f"{path}: {len(words)} words")


def main() -> None:
    parser = argparse.ArgumentParser(description="Write the tables that come from word counts.")
    parser.add_argument("texts", type=Path, nargs="+")
    counts = count_words(parser.parse_args().texts)
    write(
        NORMALIZE / "data" / "final_yeh.tsv",
        "Words in alef maksura, and words in yeh that look like one of them behind a proclitic.",
        sorted(stem + letter for stem, letter in final_letters(counts).items()),
    )
    write(
        NORMALIZE / "numbers" / "data" / "nouns_like_proclitics.tsv",
        "Nouns whose first letters look like a conjunction, a preposition or the article.",
        nouns_like_proclitics(counts),
    )


if __name__ == "__main__":
    main()
