"""What the benchmarks share: a measured process, a sample of text, and the processor's name."""

import math
import os
import platform
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from asr_textprep.corpus import Corpus

PROGRAM = [sys.executable, "-m", "asr_textprep"]


class Cost(NamedTuple):
    wall_seconds: float
    cpu_seconds: float
    megabytes: float


def run(command: list, source: Path | None = None, output: Path | None = None) -> Cost:
    """Run a command from one file to another. Memory is the peak of its largest process."""
    with (
        Path(source or os.devnull).open("rb") as stdin,
        Path(output or os.devnull).open("wb") as out,
    ):
        start = time.perf_counter()
        process = subprocess.Popen(command, stdin=stdin, stdout=out, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(
        time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
    )


def write_sample(text: Path, words: int, output: Path) -> int:
    count = 0
    with output.open("w", encoding="utf-8") as sample:
        for record in Corpus(text):
            print(record.text, file=sample)
            count += len(record.text.split())
            if count >= words:
                break
    return count


def evenly(lines: list[str], words: int) -> list[str]:
    """Lines at even steps, with about `words` words at most."""
    return lines[:: math.ceil(sum(len(line.split()) for line in lines) / words)]


def processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = (line.partition(": ")[2] for line in lines if line.startswith("model name"))
    return f"{next(names, platform.processor())}, Python {platform.python_version()}"


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_head(*titles: str) -> None:
    print_row(*titles)
    print("|" + "---|" * len(titles))
