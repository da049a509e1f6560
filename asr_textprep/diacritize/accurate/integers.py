"""An encoder's matrix products in 8-bit integers, which VNNI processors do twice as fast."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

_LARGEST = 126


def has_fast_integers() -> bool:
    capabilities = torch.cpu.get_capabilities()
    return bool(capabilities.get("avx512_vnni") or capabilities.get("avx_vnni"))


class IntegerLinear(nn.Module):
    """`layer`, for inputs like `sample`. Each row has its own scale, so rows do not interact.

    A few of an encoder's features are far larger than the rest, and would leave them no bits.
    So features are centred, and half of each one's range is moved into the weights.
    """

    def __init__(self, layer: nn.Linear, sample: Tensor) -> None:
        super().__init__()
        weight, kind = layer.weight.float(), layer.weight.dtype
        centre = sample.median(0).values
        ranges = (sample - centre).abs().amax(0).clamp_min(0.3)
        spread = (ranges / weight.abs().amax(0).clamp_min(1e-6)).sqrt()
        self._centre, self._narrowing = centre.to(kind), (1 / spread).to(kind)
        self._bias = (layer.bias + weight @ self._centre.float()).to(kind)
        weight = weight / self._narrowing.float()
        self._scales = (weight.abs().amax(1) / _LARGEST + 1e-12).to(kind)
        self._weight = (weight / self._scales.float()[:, None]).round().to(torch.int8).T

    def forward(self, inputs: Tensor) -> Tensor:
        rows = (inputs.flatten(0, -2) - self._centre).mul_(self._narrowing)
        scales = rows.abs().amax(1, keepdim=True).div_(_LARGEST).add_(1e-12)
        integers = rows.div_(scales).round_().to(torch.int8)
        sums = torch._int_mm(integers, self._weight).to(inputs.dtype).mul_(scales)
        outputs = torch.addcmul(self._bias, sums, self._scales, out=sums)
        return outputs.view(*inputs.shape[:-1], -1)


def use_integers(model: nn.Module, run_sample: Callable[[], object]) -> None:
    """Replace each linear layer of `model`, going by what it is given during `run_sample`."""
    layers = {name: part for name, part in model.named_modules() if isinstance(part, nn.Linear)}
    samples: dict[nn.Module, list[Tensor]] = {layer: [] for layer in layers.values()}
    for layer in layers.values():
        layer.register_forward_pre_hook(lambda own, given: samples[own].append(given[0]))
    run_sample()
    for name, layer in layers.items():
        if rows := [given.flatten(0, -2).float() for given in samples.pop(layer)]:
            model.set_submodule(name, IntegerLinear(layer, torch.cat(rows)))
