"""Fits the network to labelled words, and then the table of context to labelled lines."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from asr_textprep.diacritize.bilstm.precision import fast_products
from asr_textprep.diacritize.bilstm.training.text import STEPS_PER_ROUND
from asr_textprep.diacritize.convention import HINTS
from asr_textprep.diacritize.dialects.context import FACTS, sign_facts, table_rows, word_facts
from asr_textprep.diacritize.dialects.examples import Examples
from asr_textprep.diacritize.dialects.features import HINT, SPELLING, features, hints_of
from asr_textprep.diacritize.dialects.search import Search
from asr_textprep.diacritize.dialects.sounds import LABELS, marks_of
from asr_textprep.script.letters import ALEF, ALEF_MAKSURA, HEH, TEH_MARBUTA, WAW, YEH, bare_alefs
from asr_textprep.script.words import WORD, Word, parse_word

_GROUPS_PER_STEP = 4
_CARELESS, _AS_HEARD = 0.15, 0.4
_MARKED, _PARTLY_MARKED, _WITHOUT_STANDARD = 0.05, 0.05, 0.08
_UNDOTTED = {TEH_MARBUTA: HEH, YEH: ALEF_MAKSURA}
# The pull of each weight of context towards where it started.
_CONTEXT_DECAY = 2.0


def _mistyped(letters: str, labels: bytes) -> Iterator[tuple[str, bytes, float]]:
    """Other ways to type a word, each with how common it is beside the right one."""
    yield bare_alefs(letters[:-1] + _UNDOTTED.get(letters[-1], letters[-1])), labels, _CARELESS
    for i in range(1, len(letters) - 1):
        before = LABELS[labels[i - 1]]
        if labels[i] or letters[i] not in (ALEF, WAW, YEH) or before.ends_proclitic:
            continue
        if before.vowel in ("a", "i", "u"):  # a shortened vowel loses its letter: ʃajfaːk
            yield letters[:i] + letters[i + 1 :], labels[:i] + labels[i + 1 :], _AS_HEARD
        elif sum(labels) % 8 == 0:  # some long ones are drawn out: kitiiir
            yield letters[: i + 1] + letters[i:], labels[: i + 1] + labels[i:], _CARELESS


def _readings(examples: Examples) -> Iterator[tuple[str, bytes, float]]:
    """Spelling, labels and weight, also as a careless writer would type each word."""
    for letters, counts in examples.words.items():
        total = sum(counts.values())
        for labels, count in counts.items():
            # A common word needs no more practice than this.
            yield letters, labels, (weight := count / total**0.6)
            for typed, own, share in _mistyped(letters, labels):
                if typed not in examples.words:
                    yield typed, own, weight * share


class TrainingWords:
    """Batches of labelled words, for `bilstm.training.loop`. A token is a word.

    The `rehearsals` make up the share `rehearse` of each batch, and the `sources` the rest.
    """

    step_tokens, has_marks = 512, True

    def __init__(
        self,
        sources: Sequence[Examples],
        rehearsals: Sequence[Examples],
        rehearse: float,
        seed: int,
    ) -> None:
        self._seed = seed
        self._rehearsal_shares = [rehearse / (1 - rehearse) / len(rehearsals) for _ in rehearsals]
        self.sizes = [len(examples.words) for examples in sources]
        rows, owners, weights = [], [], []
        labels: list[tuple[bytes, bytes]] = []
        for number, examples in enumerate([*sources, *rehearsals]):
            spellings, own, shares = zip(*_readings(examples), strict=True)
            words = [Word(letters, ("",) * len(letters)) for letters in spellings]
            for start in range(0, len(words), 5000):
                rows.append(features(words[start : start + 5000], examples.dialect))
            labels += zip(own, map(hints_of, map(marks_of, words, own)), strict=True)
            owners += [number] * len(own)
            weights.append(np.array(shares) / sum(shares))
        self._rows, self._owners = np.concatenate(rows), np.array(owners)
        self._weights = np.concatenate(weights)
        self._labels, self._hints = (
            np.frombuffer(b"".join(column), np.uint8) for column in zip(*labels, strict=True)
        )
        self._lengths = np.array([len(own) for own, _ in labels])
        self._starts = self._lengths.cumsum() - self._lengths

    def _group(self, words: NDArray[np.int64], rng: np.random.Generator) -> tuple[Any, Tensor]:
        """Words of one length, some with their marks typed."""
        at = self._starts[words] + np.arange(self._lengths[words[0]])[:, None]
        rows, hints, style = self._rows[at], self._hints[at], rng.random(len(words))
        few = hints % len(HINTS) * (rng.random(at.shape) < 0.3)
        rows[..., HINT] = np.where(style < _MARKED, hints, few * (style > 1 - _PARTLY_MARKED))
        rows[:, rng.random(len(words)) < _WITHOUT_STANDARD, SPELLING:] = 0
        return rows, torch.from_numpy(self._labels[at].astype(np.int64))

    def round(self, number: int, shares: Sequence[float]) -> Iterator[Any]:
        rng = np.random.default_rng([self._seed, number])
        weights = self._weights * np.array([*shares, *self._rehearsal_shares])[self._owners]
        size, groups = -(-self.step_tokens // _GROUPS_PER_STEP), STEPS_PER_ROUND * _GROUPS_PER_STEP

        def drawn(odds: NDArray[Any], count: int) -> NDArray[np.int64]:
            """Evenly spaced, so that nothing is drawn more often than its odds call for."""
            points = (np.arange(count) + rng.random()) / count * odds.sum()
            return rng.permutation(odds.cumsum().searchsorted(points).clip(max=len(odds) - 1))

        lengths, queues = drawn(np.bincount(self._lengths, weights), groups), {}
        for length, count in zip(*np.unique(lengths, return_counts=True), strict=True):
            words = rng.permutation(np.flatnonzero(self._lengths == length))
            queues[length] = iter(words[drawn(weights[words], count * size)].reshape(count, size))
        for step in lengths.reshape(STEPS_PER_ROUND, -1):
            yield [self._group(next(queues[length]), rng) for length in step]

    def losses(self, network: Any, batch: Any) -> dict[str, Tensor]:
        rows, labels = zip(*batch, strict=True)
        with fast_products():
            scores = network(rows, labels)
        answers = torch.cat([group.flatten() for group in labels])
        total = functional.cross_entropy(scores.float(), answers, reduction="sum")
        return {"words": total / self.step_tokens}


def _choices(examples: Examples, search: Search) -> tuple[Any, Any, list[int]]:
    """For each running word that offers a choice: its scores, table rows and right rank."""
    running = list(chain.from_iterable(examples.lines))
    words = {token: parse_word(token) for token, _ in running if WORD.match(token)}
    found = defaultdict(
        list, zip(words, search(list(words.values()), examples.dialect), strict=True)
    )
    packed = (
        word_facts(words[t].letters, found[t]) if t in words else sign_facts(t) for t, _ in running
    )
    facts = np.frombuffer(b"".join(packed), FACTS)
    right = {
        place: rank
        for place, (token, labels) in enumerate(running)
        for rank, (own, _) in enumerate(found[token])
        if own == labels and len(found[token]) > 1
    }
    rows = table_rows(facts, list(map(len, examples.lines)))
    return facts["readings"]["score"][list(right)], rows[:, list(right)], list(right.values())


def fit_context(
    sources: Sequence[Examples], search: Search, start: NDArray[np.float32], temperature: float
) -> NDArray[np.float32]:
    """The weights of context that best choose among the readings of `search`, near to `start`."""
    choices = [own for x in sources if x.lines and (own := _choices(x, search))[2]]
    if not choices:
        return start
    scores, rows, ranks = zip(*choices, strict=True)
    # Only the rows in use are fitted.
    used, places = np.unique(np.concatenate(rows, 1), return_inverse=True)
    fixed = torch.from_numpy(np.concatenate(scores) / temperature + start[used][places].sum(0))
    right, at = torch.tensor(list(chain.from_iterable(ranks))), torch.from_numpy(places)
    change = torch.zeros(len(used), requires_grad=True)
    optimizer = torch.optim.LBFGS(
        [change], max_iter=60, history_size=10, line_search_fn="strong_wolfe"
    )

    def loss() -> Tensor:
        optimizer.zero_grad()
        added = change.index_select(0, at.flatten()).view(at.shape).sum(0)
        total = functional.cross_entropy(fixed + added, right, reduction="sum")
        total = total + _CONTEXT_DECAY * change.square().sum()
        torch.autograd.backward(total)
        return total

    optimizer.step(loss)  # type: ignore[no-untyped-call]
    table = start.copy()
    table[used] += change.detach().numpy()
    return table
