"""Keeps an encoder's states on disk, so that a run resumes and another head can reuse them."""

import hashlib
import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing

import numpy as np

from asr_textprep.diacritize.accurate import STATES_VARIABLE
from asr_textprep.diacritize.accurate.encoder import Encoder, Passage, States
from asr_textprep.errors import TextprepError

_PASSAGES_A_COMMIT = 1500


class StoredEncoder(Encoder):
    """Encodes only what is not yet in the SQLite file that `STATES_VARIABLE` names, if it does."""

    def __init__(
        self,
        name: str,
        device: str,
        report: Callable[[str], None] = lambda message: None,
    ) -> None:
        super().__init__(name, device)
        self._path, self._report = os.environ.get(STATES_VARIABLE), report

    def _key(self, passage: Passage) -> bytes:
        return hashlib.sha256(repr((self.name, self.pieces(passage))).encode()).digest()

    def _through(
        self, store: sqlite3.Connection, passages: Sequence[Passage]
    ) -> Iterator[tuple[int, States]]:
        store.execute("PRAGMA page_size = 65536")
        store.execute("PRAGMA synchronous = OFF")
        store.execute("CREATE TABLE IF NOT EXISTS states (key BLOB PRIMARY KEY, value BLOB)")
        keys, missing = list(map(self._key, passages)), []
        for i, key in enumerate(keys):
            if row := store.execute("SELECT value FROM states WHERE key = ?", [key]).fetchone():
                yield i, np.frombuffer(row[0], np.float16).reshape(-1, self.width)
            else:
                missing.append(i)
        for start in range(0, len(missing), _PASSAGES_A_COMMIT):
            part = missing[start : start + _PASSAGES_A_COMMIT]
            found = [(part[i], own) for i, own in self.encoded([passages[i] for i in part])]
            with store:
                rows = ((keys[i], own.tobytes()) for i, own in found)
                store.executemany("INSERT OR IGNORE INTO states VALUES (?, ?)", rows)
            self._report(f"encoded {start + len(part):,} of {len(missing):,} passages")
            yield from found

    def each(self, passages: Sequence[Passage]) -> Iterator[tuple[int, States]]:
        """As `encoded`, in any order."""
        if not self._path:
            yield from self.encoded(passages)
            return
        try:
            with closing(sqlite3.connect(self._path, timeout=600)) as store:
                yield from self._through(store, passages)
        except sqlite3.Error as error:
            raise TextprepError(f"{self._path}: {error}. It keeps the encoder's states.") from None
