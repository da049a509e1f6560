"""Kaldi data directories: the tables beside a corpus's text, checked and written in order."""

import re
import shutil
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from asr_textprep.corpus.files import encode_lines
from asr_textprep.corpus.formats.lines import TIME
from asr_textprep.corpus.records import Corpus
from asr_textprep.errors import TextprepError

# For each id, the rest of its line.
Table = dict[str, str]

_BY_UTTERANCE = ("utt2*", "segments", "feats.scp", "vad.scp")
_BY_RECORDING = ("wav.scp", "reco2*")
_BY_SPEAKER = ("spk2*", "cmvn.scp")
_COPIED = ("frame_shift", "glm", "stm")
# Not a backup, such as utt2spk~ or utt2spk.bak.
_TABLE_NAME = re.compile(r"(?!spk2utt$)\w+(?:\.scp)?")
_SEGMENT = re.compile(rf"\S+ ({TIME}) ({TIME})")


def _expected(name: str, rest: str) -> str | None:
    """What should follow an id in this table, if `rest` is not that."""
    if name == "segments":
        times = _SEGMENT.fullmatch(rest)
        is_valid = times and float(times[1]) < float(times[2])
        # Kaldi's programs take an end of -1, but its validate_data_dir.sh does not.
        remedy = " (for -1, put the recording's length)" * rest.endswith(" -1")
        return None if is_valid else f"a recording, a start and a later end{remedy}"
    return "one speaker" if name == "utt2spk" and len(rest.split()) != 1 else None


def read_table(path: Path) -> Table:
    table: Table = {}
    for number, line in Corpus(path).lines():
        if fields := line.split(maxsplit=1):
            rest = "".join(fields[1:]).strip()
            if fields[0] in table:
                raise TextprepError(f"{path}:{number}: the id {fields[0]} is repeated. Keep one.")
            rest = " ".join(rest.split()) if path.name in ("utt2spk", "segments") else rest
            if expected := _expected(path.name, rest):
                raise TextprepError(f"{path}:{number}: expected an id and {expected}. Mend it.")
            table[fields[0]] = rest
    return table


def write_table(path: Path, table: Mapping[str, str]) -> None:
    path.write_bytes(encode_lines(f"{key} {table[key]}".rstrip() for key in sorted(table)))


@dataclass
class DataDirectory:
    """Each table by its file's name, other than ``text`` and ``spk2utt``."""

    tables: dict[str, Table] = field(default_factory=dict)
    copied: list[Path] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        """The tables of a corpus that was given as a folder, for just its utterances."""
        folder, ids = corpus.path.parent, dict.fromkeys(r.id for r in corpus if r.id)
        if corpus.format != "kaldi":
            return cls._of_ljspeech(folder, ids)
        own = cls(copied=[folder / name for name in _COPIED if (folder / name).is_file()])
        own._read(folder, _BY_UTTERANCE, ids)
        if "utt2spk" not in own.tables and (folder / "spk2utt").is_file():
            rows = read_table(folder / "spk2utt").items()
            own._keep(
                folder / "spk2utt",
                {u: s for s, names in rows for u in names.split()},
                ids,
                "utt2spk",
            )
        speakers = own.tables.setdefault("utt2spk", {name: name for name in ids})
        recordings = [row.split()[0] for row in own.tables.get("segments", {}).values()]
        own._read(folder, _BY_RECORDING, recordings or ids)
        own._read(folder, _BY_SPEAKER, speakers.values())
        in_order = [speakers[name] for name in sorted(ids)]
        if in_order != sorted(in_order):
            own.warnings.append(
                f"{folder / 'utt2spk'} is not in speaker order when it is sorted, which Kaldi "
                "refuses. Begin each utterance's id with its speaker's."
            )
        return own

    @classmethod
    def _of_ljspeech(cls, folder: Path, ids: Collection[str]) -> Self:
        """Many such folders have a file's name or path for an id, whose spaces we have replaced."""
        own = cls({"wav.scp": {}, "utt2spk": dict.fromkeys(ids, "speaker")})
        missing = []
        for id_ in ids:
            names = (name + end for name in (id_, id_.replace("_", " ")) for end in (".wav", ""))
            paths = [folder.absolute() / inner / name for name in names for inner in ("wavs", "")]
            path = next(filter(Path.is_file, paths), None)
            own.tables["wav.scp"][id_] = str(path or paths[0])
            missing += [] if path else [paths[0]]
        if missing:
            own.warnings.append(f"audio files not found: {len(missing):,}, first {missing[0]}.")
        return own

    def _read(self, folder: Path, patterns: tuple[str, ...], ids: Collection[str]) -> None:
        for path in (path for pattern in patterns for path in sorted(folder.glob(pattern))):
            if _TABLE_NAME.fullmatch(path.name) and path.is_file():
                self._keep(path, read_table(path), ids, path.name)

    def _keep(self, path: Path, table: Table, ids: Collection[str], name: str) -> None:
        if missing := [id_ for id_ in ids if id_ not in table]:
            raise TextprepError(
                f"{path} lacks {len(set(missing)):,} of the ids that the text needs, such as "
                f"{missing[0]}. Add them, or run Kaldi's utils/fix_data_dir.sh."
            )
        self.tables[name] = kept = {id_: table[id_] for id_ in ids}
        if extra := [id_ for id_ in table if id_ not in kept]:
            self.warnings.append(
                f"{path}: ids with no text, left out: {len(extra):,}, first {extra[0]}."
            )

    def seconds(self, id_: str) -> float | None:
        """How long an utterance is, if ``segments`` or ``utt2dur`` says so."""
        if "segments" in self.tables:
            _, start, end = self.tables["segments"][id_].split()
            return float(end) - float(start)
        duration = self.tables.get("utt2dur", {}).get(id_, "")
        return float(duration) if re.fullmatch(TIME, duration) else None

    def write(self, folder: Path, text: Mapping[str, str]) -> None:
        utterances: dict[str, list[str]] = {}
        for name, speaker in sorted(self.tables["utt2spk"].items()):
            utterances.setdefault(speaker, []).append(name)
        inverse = {speaker: " ".join(names) for speaker, names in utterances.items()}
        folder.mkdir(parents=True, exist_ok=True)
        for name, table in (*self.tables.items(), ("text", text), ("spk2utt", inverse)):
            write_table(folder / name, table)
        for path in self.copied:
            shutil.copyfile(path, folder / path.name)
