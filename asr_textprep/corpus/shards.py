"""One of several equal parts of a job, for a job array."""

import re
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple, Self

from asr_textprep.corpus.records import Corpus
from asr_textprep.errors import TextprepError


class Shard(NamedTuple):
    """Numbered from 1, as Kaldi's jobs are."""

    number: int
    of: int

    @classmethod
    def parse(cls, text: str, corpora: Sequence[Corpus]) -> Self:
        match = re.fullmatch("([0-9]{1,9})/([0-9]{1,9})", text)
        if not match or not 1 <= int(match[1]) <= int(match[2]):
            raise TextprepError(f"the shard is {text}. Give I/N, with I from 1 to N, such as 3/8.")
        for corpus in corpora:
            if not corpus.is_file:
                raise TextprepError(f"--shard cannot divide {corpus.name}. Give a regular file.")
        return cls(int(match[1]), int(match[2]))

    def lines(self, corpora: Sequence[Corpus]) -> list[range]:
        """This shard's line numbers in each file. The shards follow one another."""
        *starts, total = accumulate((c.count_lines() for c in corpora), initial=0)
        first, last = (total * n // self.of + 1 for n in (self.number - 1, self.number))
        return [range(first - start, last - start) for start in starts]
