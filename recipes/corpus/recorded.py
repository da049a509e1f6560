"""A user's corpus as utterances: a Kaldi or LJSpeech folder, or a manifest or table."""

import hashlib
import json
import re
import shlex
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from audio import Clip, clips_of

from asr_textprep import TextprepError
from asr_textprep.corpus import Corpus, DataDirectory
from asr_textprep.corpus.formats.columns import AUDIO_COLUMNS, OFFSET_COLUMNS, find_column
from asr_textprep.corpus.formats.record import as_id
from asr_textprep.score.columns import titles_of

SECONDS = r"[0-9]*[.,]?[0-9]+([eE][-+]?[0-9]{1,2})?"
SPEAKER_COLUMNS = ("speaker", "speaker_id", "spk", "spk_id", "client_id")


class Utterance(NamedTuple):
    id: str
    speaker: str
    text: str
    clip: Clip


def _located(clip: Clip, corpus: Corpus) -> Clip:
    """The clip as any working folder finds it. Common Voice keeps its files in ``clips``."""
    if clip.is_command:
        return clip._replace(source=f"cd {shlex.quote(str(Path.cwd()))} && {clip.source}")
    beside = corpus.path.parent
    paths = [Path(clip.source), beside / clip.source, beside / "clips" / clip.source]
    found = next(filter(Path.is_file, paths), None)
    return clip._replace(source=str(found.absolute())) if found else clip


def _of_folder(corpus: Corpus) -> Iterator[Utterance]:
    directory = DataDirectory.of(corpus)
    if "wav.scp" not in directory.tables:
        raise TextprepError(f"{corpus.path.parent} has no wav.scp. The recipes need the audio.")
    speakers, clips = directory.tables["utt2spk"], clips_of(directory)
    return (Utterance(r.id, speakers[r.id], r.text, clips[r.id]) for r in corpus)


def _rows(corpus: Corpus) -> Iterator[dict[str, Any]]:
    """The cells of each utterance."""
    if corpus.table:
        from pyarrow.parquet import ParquetFile

        batches = ParquetFile(corpus.path).iter_batches(64)
        return (row for batch in batches for row in batch.to_pylist())
    if corpus.format == "jsonl":
        return (json.loads(line) for _, line in corpus.lines() if line.strip())
    wanted = AUDIO_COLUMNS, OFFSET_COLUMNS, SPEAKER_COLUMNS
    titles = [title for names in wanted if (title := find_column(titles_of(corpus), names))]
    columns = zip(*map(corpus.with_column, titles), strict=True)
    return ({t: r.text.strip() for t, r in zip(titles, row, strict=True)} for row in columns)


def _cell(row: dict[str, Any], titles: tuple[str, ...]) -> str:
    filled = {title: cell for title, cell in row.items() if isinstance(cell, str | int | float)}
    return str(filled.get(find_column(filled, titles), ""))


def _source(row: dict[str, Any], unpacked: Path) -> str:
    """Hugging Face's audio has a path, or else the file's bytes, which then need a file."""
    audio = row["audio"] if isinstance(row.get("audio"), dict) else {}
    if not isinstance(content := audio.get("bytes"), bytes):
        return audio.get("path") or _cell(row, AUDIO_COLUMNS)
    path = unpacked / (hashlib.sha256(content).hexdigest() + Path(audio.get("path") or "").suffix)
    path.write_bytes(content)
    return str(path)


def _of_manifest(corpus: Corpus, unpacked: Path) -> Iterator[Utterance]:
    # A duration can be rough, so it cuts the audio only where the rows have offsets too.
    is_cut, rows = find_column(titles_of(corpus), OFFSET_COLUMNS), _rows(corpus)
    for record in corpus.records(needs_seconds=True):
        if record.is_markup:
            continue
        row, place = next(rows, {}), f"{corpus.name}:{record.line}"
        if not (source := _source(row, unpacked)) or source.endswith("|"):
            raise TextprepError(
                f"{place}: names no audio file. Give it an audio_filepath or a path, or give a "
                "Kaldi data directory, as from 'lhotse kaldi export'."
            )
        offset = _cell(row, OFFSET_COLUMNS)
        if not re.fullmatch(SECONDS, offset or "0"):
            raise TextprepError(f"{place}: the offset is {offset}. Give it in seconds.")
        start = float(offset.replace(",", ".") or 0)
        end = start + record.seconds if (is_cut or offset) and record.seconds else None
        speaker = as_id(_cell(row, SPEAKER_COLUMNS)) or record.id
        yield Utterance(record.id, speaker, record.text, Clip(source, start, end))


def recorded(path: Path, unpacked: Path) -> list[Utterance]:
    """Audio that is stored inside a table is written to the folder `unpacked`."""
    corpus = Corpus(path)
    found = list(_of_folder(corpus) if corpus.is_folder else _of_manifest(corpus, unpacked))
    for name, count in Counter(own.id for own in found).most_common(1):
        if count > 1:
            raise TextprepError(f"{corpus.name}: the id {name} is repeated. Keep one.")
    return [own._replace(clip=_located(own.clip, corpus)) for own in found]
