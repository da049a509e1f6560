"""A filter that uses models."""

from collections.abc import Iterable

from asr_textprep.corpus.files import PathLike
from asr_textprep.corpus.filters import Filter
from asr_textprep.corpus.parallel import Workers
from asr_textprep.models import Models

# A slow model takes little text at once, so that the progress bar moves.
_SLOW_SCALE = 0.2


class ModelFilter(Filter):
    _models: Models

    def files_in_use(self) -> Iterable[PathLike]:
        return self._models.paths

    def _workers(self, jobs: int, scheduler: str | None) -> Workers:
        return self._models.workers(jobs, scheduler)

    def _chunk_scale(self) -> float:
        return _SLOW_SCALE if self._models.diacritizer.loader.gigabytes else self.chunk_scale
