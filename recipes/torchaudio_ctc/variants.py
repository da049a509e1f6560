"""Lets the audio choose among each word's pronunciations, with torchaudio's forced_align."""

import math
from itertools import accumulate, pairwise
from typing import NamedTuple

import torch
from torch import Tensor
from torchaudio.functional import forced_align, merge_tokens

# A model that was trained on the text's guesses leans to them already, so the prior counts little.
PRIOR_WEIGHT = 0.1


class Variant(NamedTuple):
    word: str
    probability: float
    units: str
    tokens: list[int]
    """The units and the word boundary, as the model numbers them."""


def draw(variants: list[Variant]) -> Variant:
    """By lot, with odds near to even, so that the model learns no habit of adding endings."""
    odds = torch.tensor([variant.probability for variant in variants]) ** 0.5
    return variants[odds.multinomial(1)]


def _aligned(emission: Tensor, tokens: list[int]) -> tuple[Tensor, Tensor] | None:
    """None if the frames are too few. A doubled token needs a blank between."""
    if len(emission) < len(tokens) + sum(a == b for a, b in pairwise(tokens)):
        return None
    path, scores = forced_align(emission[None], torch.tensor([tokens], dtype=torch.int32))
    return path[0], scores[0]


def choose(emission: Tensor, options: list[list[Variant]], chosen: list[Variant]) -> list[Variant]:
    """Align the `chosen` variants. Then try each word's `options` between its neighbours."""
    aligned = _aligned(emission, [token for variant in chosen for token in variant.tokens])
    if not aligned:
        return chosen
    spans = merge_tokens(*aligned)
    ends = [spans[n - 1].end for n in accumulate(len(variant.tokens) for variant in chosen)]

    def score(frames: Tensor, variant: Variant) -> float:
        own = _aligned(frames, variant.tokens)
        return (
            own[1].sum().item() + PRIOR_WEIGHT * math.log(variant.probability) if own else -math.inf
        )

    stretches = (emission[start:end] for start, end in pairwise([0, *ends[:-1], len(emission)]))
    return [
        max(variants, key=lambda variant: score(frames, variant)) if variants[1:] else variants[0]
        for variants, frames in zip(options, stretches, strict=True)
    ]
