"""Muon for the weight matrices, and Adam for the rest."""

from collections.abc import Callable, Mapping
from typing import Any

import torch
from torch import Tensor, nn, optim
from torch.overrides import TorchFunctionMode

from asr_textprep.diacritize.bilstm.precision import product_type

# A row of the hashed table is seldom in a batch, so it takes larger steps.
_TABLE_RATE = 2.8


class _WithoutEmulation(TorchFunctionMode):
    """Muon asks for bfloat16 even where the processor only emulates it, many times slower."""

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        if func is Tensor.bfloat16 and args[0].is_cpu:
            return args[0].to(product_type(), copy=True)
        return func(*args, **kwargs or {})


class Optimizer:
    """Updates a network. Its whole state is a flat table of tensors, for checkpoints."""

    def __init__(self, network: nn.Module) -> None:
        table, matrices, others = [], [], []
        for name, parameter in network.named_parameters():
            if name.startswith("ngrams"):
                table.append(parameter)
            elif parameter.ndim == 2 and not name.startswith(("symbols", "hints", "scores")):
                matrices.append(parameter)
            else:
                others.append(parameter)
        muon = optim.Muon(
            matrices, weight_decay=0.04, momentum=0.9, ns_steps=4, adjust_lr_fn="match_rms_adamw"
        )
        self._parts: list[tuple[optim.Optimizer, float]] = [
            (muon, 1),
            (optim.Adam(others, betas=(0.9, 0.99)), 1),
        ]
        if table:
            self._parts.append((optim.SparseAdam(table, betas=(0, 0.98), eps=1e-7), _TABLE_RATE))

    def step(self, rate: float) -> None:
        """Apply and clear the gradients."""
        for part, factor in self._parts:
            part.param_groups[0]["lr"] = factor * rate
            with _WithoutEmulation():
                part.step()
            part.zero_grad()

    def state(self) -> dict[str, Tensor]:
        return {
            f"optimizer/{i}/{number}/{name}": torch.as_tensor(value)
            for i, (part, _) in enumerate(self._parts)
            for number, values in part.state_dict()["state"].items()
            for name, value in values.items()
        }

    def restore(self, saved: Mapping[str, Tensor]) -> None:
        for i, (part, _) in enumerate(self._parts):
            state = part.state_dict()
            for key in saved:
                if key.startswith(f"optimizer/{i}/"):
                    *_, number, name = key.split("/")
                    value = saved[key] if saved[key].is_floating_point() else saved[key].item()
                    state["state"].setdefault(int(number), {})[name] = value
            part.load_state_dict(state)
