"""Kaldi data directories: the tables beside a corpus's text, checked and written in order."""

import shutil
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from asr_textprep.corpus.files import encode_lines
from asr_textprep.corpus.records import Corpus
from asr_textprep.errors import TextprepError

# For each id, the rest of its line.
Table = dict[str, str]

_BY_UTTERANCE = ("utt2*", "segments", "feats.scp", "vad.scp")
_BY_RECORDING = ("wav.scp", "reco2*")
_BY_SPEAKER = ("spk2*", "cmvn.scp")
_COPIED = ("frame_shift", "glm", "stm")
_FIELDS = {"utt2spk": 1, "segments": 3}


def read_table(path: Path) -> Table:
    table: Table = {}
    for number, line in Corpus(path).lines():
        if fields := line.split(maxsplit=1):
            rest = "".join(fields[1:]).strip()
            if fields[0] in table:
                raise TextprepError(f"{path}:{number}: the id {fields[0]} is repeated. Keep one.")
            if path.name in _FIELDS:
                if len(rest.split()) != _FIELDS[path.name]:
                    raise TextprepError(
                        f"{path}:{number}: expected {_FIELDS[path.name] + 1} fields. Mend the line."
                    )
                rest = " ".join(rest.split())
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
            audio = {name: str(folder.absolute() / "wavs" / f"{name}.wav") for name in ids}
            return cls({"wav.scp": audio, "utt2spk": dict.fromkeys(ids, "speaker")})
        own = cls(copied=[folder / name for name in _COPIED if (folder / name).is_file()])
        own._read(folder, _BY_UTTERANCE, ids)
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

    def _read(self, folder: Path, patterns: tuple[str, ...], ids: Collection[str]) -> None:
        for path in (path for pattern in patterns for path in sorted(folder.glob(pattern))):
            if path.name == "spk2utt" or path.suffix not in ("", ".scp") or not path.is_file():
                continue
            table = read_table(path)
            if missing := [name for name in ids if name not in table]:
                raise TextprepError(
                    f"{path} lacks {len(set(missing)):,} of the ids that the text needs, such as "
                    f"{missing[0]}. Add them, or run Kaldi's utils/fix_data_dir.sh."
                )
            self.tables[path.name] = kept = {name: table[name] for name in ids}
            if extra := [name for name in table if name not in kept]:
                self.warnings.append(
                    f"{path} has {len(extra):,} ids with no text, such as {extra[0]}. "
                    "They were left out."
                )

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
