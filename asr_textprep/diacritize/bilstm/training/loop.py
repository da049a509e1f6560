"""The training loop, with a checkpoint after every round of steps."""

import json
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import torch

from asr_textprep.corpus.files import output_file
from asr_textprep.diacritize.bilstm.training.optimizer import Optimizer
from asr_textprep.diacritize.bilstm.training.text import STEPS_PER_ROUND, TrainingText
from asr_textprep.errors import TextprepError

SCRATCH_RATE, FINE_TUNING_RATE = 0.008, 0.002
_WARM_UP_STEPS = 40


def _rate(step: int, steps: int) -> float:
    """A share of the peak rate: level for the first half of a run, then falling to zero."""
    return min(step / _WARM_UP_STEPS, 1.0, 2 * (steps + 1 - step) / steps)


def default_steps(text: TrainingText, *, is_tuned: bool) -> int:
    """Four passes, and enough to learn a small text. More would undo what a tuned model knows."""
    return max(25 if is_tuned else 200, 4 * sum(text.sizes) // text.step_tokens)


@contextmanager
def _noisy(network: torch.nn.Module, deviation: float) -> Iterator[None]:
    """The gradient is taken at weights with noise, and applied to those without."""
    weights = [weight.detach() for weight in network.parameters()] if deviation else []
    clean = [weight.clone() for weight in weights]
    for weight in weights:
        weight += deviation * torch.randn_like(weight)
    yield
    for weight, own in zip(weights, clean, strict=True):
        weight.copy_(own)


@contextmanager
def _without_denormals() -> Iterator[None]:
    """They are slow. The setting is the whole thread's, so it is taken back."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


@_without_denormals()
def fit(
    network: Any,
    text: TrainingText,
    shares: Sequence[float],
    *,
    rate: float,
    steps: int,
    seed: int,
    checkpoint: Path,
    report: Callable[[str], None],
    weight_noise: float = 0,
    device: str = "cpu",
) -> None:
    """Train a module that has a `shape`, going on from `checkpoint` if it exists.

    The first half of the steps has no `weight_noise`, as in Abandah et al.
    """
    network.to(device).train()
    optimizer = Optimizer(network)
    sizes = [text.sizes, text.step_tokens, asdict(network.shape)]
    run = json.dumps([*sizes, list(shares), seed, rate, weight_noise])
    done = 0
    if checkpoint.exists():
        with np.load(checkpoint) as saved:
            if saved["run"] != run:
                raise TextprepError(
                    f"{checkpoint} is from a run with other text or settings. "
                    "Delete it to start again, or choose another output folder."
                )
            done = int(saved["rounds"])
            tensors = {name: torch.from_numpy(saved[name]) for name in saved if name != "run"}
        network.load_state_dict({name: tensors[name] for name in network.state_dict()})
        optimizer.restore(tensors)
        report(f"resuming after step {done * STEPS_PER_ROUND}")

    rounds = math.ceil(steps / STEPS_PER_ROUND)
    for number in range(done, rounds):
        torch.manual_seed(seed + number)
        means = defaultdict[str, float](float)
        length = min(STEPS_PER_ROUND, steps - number * STEPS_PER_ROUND)
        batches = islice(text.round(number, shares), length)
        for step, batch in enumerate(batches, number * STEPS_PER_ROUND + 1):
            with _noisy(network, weight_noise * (2 * step > steps)):
                losses = text.losses(network, batch)
                torch.autograd.backward(torch.stack(list(losses.values())).sum())
            optimizer.step(rate * _rate(step, steps))
            for name, loss in losses.items():
                means[name] += loss.item() / length
        state = network.state_dict() | optimizer.state()
        arrays = {name: tensor.cpu().numpy() for name, tensor in state.items()}
        with output_file(checkpoint) as stream:
            np.savez(stream, allow_pickle=False, run=run, rounds=number + 1, **arrays)
        figures = ", ".join(f"{mean:.4f} on {name}" for name, mean in means.items())
        report(f"step {step} of {steps}: loss {figures}")
    network.cpu().eval()
