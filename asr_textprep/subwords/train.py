"""From text to a folder of subword units for ESPnet and k2."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from sentencepiece import SentencePieceProcessor

from asr_textprep.corpus.checks import checked_chunks
from asr_textprep.corpus.files import PathLike, encode_lines
from asr_textprep.corpus.filters import as_corpora, map_chunks
from asr_textprep.corpus.folders import Kind, output_folder
from asr_textprep.corpus.notes import Event, Note, Notes
from asr_textprep.corpus.parallel import Workers
from asr_textprep.corpus.records import Corpus, Progress, no_progress
from asr_textprep.corpus.tags import Tags
from asr_textprep.lm.text import sentences
from asr_textprep.ngram.text import UNKNOWN
from asr_textprep.script.markers import is_clitic
from asr_textprep.subwords.model import EDGE, MARK, SPECIAL_PIECES, UNKNOWN_PIECE, train_model

_SUBWORDS = Kind("subword model", 1)
# A mark that is on no letter, and SentencePiece's own signs for a space and an unknown character.
_STRAY = re.compile(rf"(?:(?<!\S){MARK}|[\u2581\u2585])(?:{MARK}|[\u2581\u2585])*")
_FIRST_WORDS, _LAST_WORDS = ("<eps>", "!SIL", "<SPOKEN_NOISE>", UNKNOWN), ("#0", "<s>", "</s>")


@dataclass(frozen=True)
class Subwords:
    pieces: list[str]
    notes: Notes


def _sentences(lines: Sequence[str], notes: list[Note]) -> list[list[str]]:
    for index, line in enumerate(lines):
        notes += (Note(index, Event.SYMBOL, stray) for stray in _STRAY.findall(line))
    return sentences(str, [_STRAY.sub("", line) for line in lines], notes)


def _write_tables(folder: Path, model: SentencePieceProcessor, words: Iterable[str]) -> list[str]:
    pieces: list[str] = model.id_to_piece(list(range(len(model))))
    words = sorted({*words} - {*_FIRST_WORDS})
    spellings = zip(words, model.encode(words, out_type=str), strict=True)
    tables = {
        "token_list.txt": ["<blank>", UNKNOWN_PIECE, *pieces[len(SPECIAL_PIECES) :], EDGE],
        "tokens.txt": (f"{piece} {i}" for i, piece in enumerate(pieces)),
        "words.txt": (f"{w} {i}" for i, w in enumerate([*_FIRST_WORDS, *words, *_LAST_WORDS])),
        "lexicon.txt": [f"{UNKNOWN} {UNKNOWN_PIECE}", *(" ".join([w, *p]) for w, p in spellings)],
    }
    for name, lines in tables.items():
        (folder / name).write_bytes(encode_lines(lines))
    return pieces


def train_subwords(
    sources: Iterable[Corpus | PathLike],
    output: PathLike,
    *,
    size: int = 500,
    progress: Progress = no_progress,
) -> Subwords:
    """Write a SentencePiece model of at most `size` pieces, with its tables for ESPnet and k2.

    Tokens are taken as they stand, so the text can be words, morphemes, or either with marks.
    """
    corpora, notes, counts = as_corpora(sources), Notes(), Counter[str]()
    tags, spell = Tags(tag for corpus in corpora for tag in corpus.tags), corpora[0].spell
    with output_folder(output, _SUBWORDS, [corpus.path for corpus in corpora]) as draft:
        with (draft.path / "transcript_words.txt").open("wb") as transcript:
            for corpus in corpora:
                chunks = checked_chunks(corpus)
                for _, lines in map_chunks(_sentences, corpus, chunks, notes, Workers(), progress):
                    counts.update(token for line in lines for token in line)
                    transcript.write(encode_lines(spell(" ".join(line)) for line in lines))
        progress("pieces", None)
        whole = {t for t in counts if is_clitic(t) or (t in tags and not t.startswith("@@"))}
        if UNKNOWN in counts:  # the text may have spelled it in either way
            whole.add(UNKNOWN.lower())
        model = train_model(counts, whole, size, spell)
        (draft.path / "bpe.model").write_bytes(model)
        loaded = SentencePieceProcessor(model_proto=model)
        pieces = _write_tables(draft.path, loaded, map(spell, counts))
        draft.details = {"settings": {"size": size}, "inputs": [c.describe() for c in corpora]}
    return Subwords(pieces, notes)
