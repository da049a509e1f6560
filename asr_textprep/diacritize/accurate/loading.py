"""Opens an accurate model's folder."""

from pathlib import Path

from asr_textprep.corpus.folders import open_model
from asr_textprep.diacritize.bilstm.engine import Bilstm
from asr_textprep.errors import require_extra
from asr_textprep.models.kinds import ACCURATE, Device


def load_accurate(folder: Path, device: Device = "cpu", encoder: str | None = None) -> Bilstm:
    """`encoder` stands in for the name in the manifest: usually, a folder with a copy of it."""
    name = encoder or open_model(folder, ACCURATE, ())["settings"]["encoder"]
    require_extra("accurate", "torch", "transformers")
    import torch

    from asr_textprep.diacritize.accurate.scorer import AccurateScorer
    from asr_textprep.diacritize.accurate.stored import StoredEncoder

    torch.set_num_threads(1)  # parallel work uses processes
    return Bilstm(folder, AccurateScorer(folder, StoredEncoder(name, device), device))
