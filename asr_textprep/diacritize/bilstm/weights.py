"""The weights that a model folder keeps, so that training can go on from it."""

from pathlib import Path

import numpy as np
import torch

from asr_textprep.corpus.folders import open_model
from asr_textprep.diacritize.bilstm.folder import WEIGHTS_FILE, WINDOWS
from asr_textprep.diacritize.bilstm.network import LIMIT, Network, Shape
from asr_textprep.models.kinds import DIACRITIZER

_TABLE = "ngrams.weight"
_ROW_SCALES = ".row_scales"


def write_weights(network: Network, folder: Path, *, compact: bool = False) -> float:
    """Write the layers in half precision and the table in bytes. Gives the table's scale.

    If `compact`, the matrices are in bytes too, with a scale for each row.
    """
    arrays = {name: tensor.numpy() for name, tensor in network.state_dict().items()}
    table = arrays.pop(_TABLE)
    scale = min(float(np.abs(table).max()), LIMIT) / 127 + 1e-12
    np.save(folder / WINDOWS, np.clip(np.round(table / scale), -127, 127).astype(np.int8))
    halves = {name: array.astype(np.float16) for name, array in arrays.items()}
    for name, matrix in arrays.items():
        if compact and matrix.ndim == 2:
            halves[name + _ROW_SCALES] = scales = np.abs(matrix).max(1, keepdims=True) / 127 + 1e-12
            halves[name] = np.round(matrix / scales).astype(np.int8)
    np.savez(folder / WEIGHTS_FILE, allow_pickle=False, window_scale=scale, **halves)
    return scale


def load_weights(network: Network, folder: Path) -> None:
    with np.load(folder / WEIGHTS_FILE) as saved:
        arrays = dict(saved)
    for key in [name for name in arrays if name.endswith(_ROW_SCALES)]:
        name = key.removesuffix(_ROW_SCALES)
        arrays[name] = arrays[name] * arrays.pop(key)
    arrays[_TABLE] = np.load(folder / WINDOWS) * arrays.pop("window_scale")
    network.load_state_dict({name: torch.from_numpy(array) for name, array in arrays.items()})


def read_weights(folder: Path) -> Network:
    manifest = open_model(folder, DIACRITIZER, (WEIGHTS_FILE, WINDOWS))
    load_weights(network := Network(Shape(**manifest["settings"]["shape"])), folder)
    return network
