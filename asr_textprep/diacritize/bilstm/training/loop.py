"""The training loop, with a checkpoint after every round of steps."""

import json
import math
from collections.abc import Callable, Sequence
from dataclasses import asdict
from itertools import islice
from pathlib import Path

import numpy as np
import torch

from asr_textprep.diacritize.bilstm.training.loss import batch_losses
from asr_textprep.diacritize.bilstm.training.network import Network
from asr_textprep.diacritize.bilstm.training.optimizer import Optimizer
from asr_textprep.diacritize.bilstm.training.text import STEPS_PER_ROUND, TrainingText
from asr_textprep.errors import TextprepError

STEP_TOKENS = 3000
SCRATCH_RATE, FINE_TUNING_RATE = 0.008, 0.004
_WARM_UP_STEPS = 40


def _rate(step: int, steps: int) -> float:
    """A share of the peak rate: level for the first half of a run, then falling to zero."""
    return min(step / _WARM_UP_STEPS, 1.0, 2 * (steps + 1 - step) / steps)


def default_steps(text: TrainingText) -> int:
    """Four passes over the text, and enough to get going on a small one."""
    return max(2 * STEPS_PER_ROUND, 4 * sum(text.sizes) // STEP_TOKENS)


def fit(
    network: Network,
    text: TrainingText,
    shares: Sequence[float],
    *,
    rate: float,
    steps: int,
    seed: int,
    checkpoint: Path,
    report: Callable[[str], None],
) -> None:
    """Train `network`, going on from `checkpoint` if it exists."""
    torch.set_flush_denormal(True)
    network.train()
    optimizer = Optimizer(network)
    state = network.state_dict() | optimizer.state
    run = json.dumps([text.sizes, list(shares), seed, rate, asdict(network.shape)])
    done = 0
    if checkpoint.exists():
        with np.load(checkpoint) as saved:
            if saved["run"] != run:
                raise TextprepError(
                    f"{checkpoint} is from a run with other text or settings. "
                    "Delete it to start again, or choose another output folder."
                )
            done = int(saved["rounds"])
            for name, tensor in state.items():
                tensor.copy_(torch.from_numpy(saved[name]))
        report(f"resuming after step {done * STEPS_PER_ROUND}")

    # A small corpus would otherwise be repeated within every step.
    step_tokens = min(STEP_TOKENS, sum(text.sizes))
    rounds = math.ceil(steps / STEPS_PER_ROUND)
    for number in range(done, rounds):
        torch.manual_seed(seed + number)
        total = torch.zeros(3)
        length = min(STEPS_PER_ROUND, steps - number * STEPS_PER_ROUND)
        batches = islice(text.round(number, shares, step_tokens), length)
        for step, batch in enumerate(batches, number * STEPS_PER_ROUND + 1):
            losses = batch_losses(network(batch), batch)
            losses.sum().backward()  # type: ignore[no-untyped-call]
            optimizer.step(step, rate * _rate(step, steps))
            total += losses.detach() / length
        partial = checkpoint.with_suffix(".partial.npz")
        arrays = {name: tensor.numpy() for name, tensor in state.items()}
        np.savez(partial, allow_pickle=False, run=run, rounds=number + 1, **arrays)
        partial.replace(checkpoint)
        marks, spelling, splits = total.tolist()
        report(
            f"step {step} of {steps}: loss {marks:.4f} on marks, "
            f"{spelling:.4f} on spelling, {splits:.4f} on splits"
        )
    network.eval()
