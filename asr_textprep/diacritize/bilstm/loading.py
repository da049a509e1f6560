"""Opens a BiLSTM's folder with the scorer that suits the device."""

from pathlib import Path

from asr_textprep.diacritize.bilstm.engine import Bilstm
from asr_textprep.diacritize.bilstm.runtime import Runtime
from asr_textprep.models.kinds import Device


def load_bilstm(folder: Path, device: Device = "cpu") -> Bilstm:
    if device == "cpu":
        return Bilstm(folder, Runtime(folder))
    from asr_textprep.diacritize.bilstm.on_device import OnDevice

    return Bilstm(folder, Runtime(folder, OnDevice(folder, device)))
