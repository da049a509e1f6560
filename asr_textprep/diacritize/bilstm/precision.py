"""The number type of matrix products in training."""

import torch


def product_type(device: str = "cpu") -> torch.dtype:
    """bfloat16 on a processor that has it, where it takes a third less time. Others emulate it."""
    is_native = device == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16")
    return torch.bfloat16 if is_native else torch.float32


def fast_products(device: str = "cpu") -> torch.autocast:
    """Within it, layers compute in `product_type`. Their weights stay in full precision."""
    return torch.autocast("cpu", enabled=product_type(device) == torch.bfloat16)
