"""Muon for the weight matrices, Adam for the rest."""

from collections.abc import Iterator

import torch
from torch import Tensor, nn

from asr_textprep.diacritize.bilstm.training.precision import product_type

_MOMENTUM = 0.9
_DECAY = 0.04


def _orthogonalised(update: Tensor) -> Tensor:
    """Newton-Schulz steps that bring all singular values near 1.

    torch's own Muon does this in bfloat16, even where the processor only emulates that.
    """
    tall = update.shape[0] > update.shape[1]
    x = update.T if tall else update
    x = (x / (x.norm() + 1e-7)).to(product_type(x.device.type))
    for _ in range(4):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x.T if tall else x


class Optimizer:
    """Updates a network. Its whole state is a flat table of tensors, for checkpoints."""

    def __init__(self, network: nn.Module) -> None:
        self._parameters = dict(network.named_parameters())
        self.state = {
            f"{moment}/{name}": torch.zeros_like(parameter)
            for name, parameter in self._parameters.items()
            for moment in self._moments(name)
        }

    def _moments(self, name: str) -> Iterator[str]:
        if name != "ngrams.weight":
            yield "mean"
        if "bias" in name or name.startswith(("ngrams", "symbols", "hints", "scores")):
            yield "square"

    @torch.no_grad()
    def step(self, number: int, rate: float) -> None:
        """Apply and clear the gradients. Steps are numbered from 1."""
        for name, parameter in self._parameters.items():
            grad, parameter.grad = parameter.grad, None
            assert grad is not None
            mean, square = self.state.get(f"mean/{name}"), self.state.get(f"square/{name}")
            if mean is None:  # Adagrad with slow forgetting, on the rows that the batch used
                assert square is not None
                grad = grad.coalesce()
                rows, values = grad.indices()[0], grad.values()
                square[rows] = seen = square[rows].mul_(0.98).addcmul_(values, values)
                parameter.index_add_(0, rows, values / (seen.sqrt_() + 1e-6), alpha=-20 * rate)
            elif square is None:
                update = _orthogonalised(grad.lerp(mean.lerp_(grad, 1 - _MOMENTUM), _MOMENTUM))
                parameter.mul_(1 - rate * _DECAY)
                parameter.add_(update, alpha=-rate * 0.2 * max(parameter.shape) ** 0.5)
            else:
                mean.lerp_(grad, 1 - _MOMENTUM)
                square.lerp_(grad * grad, 0.01)
                scale = (square / (1 - 0.99**number)).sqrt_() + 1e-8
                parameter.addcdiv_(mean, scale, value=-rate / (1 - _MOMENTUM**number))
