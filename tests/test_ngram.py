import itertools
import math
import random
import tracemalloc
from collections import Counter
from io import BytesIO

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from kaldi_rules import valid_arpa

from asr_textprep import TextprepError
from asr_textprep.lm import load_lm, train_lm
from asr_textprep.ngram import (
    Lattices,
    NumberedText,
    Workspace,
    best_choices,
    estimate,
    estimate_on_disk,
    search,
    write_arpa,
    write_binary,
)
from asr_textprep.ngram.interpolate import Component, interpolate
from asr_textprep.ngram.search import NOTHING
from asr_textprep.ngram.text import END_ID, SPECIAL_WORDS, START_ID

corpora = st.lists(st.lists(st.sampled_from("abcde"), max_size=7), min_size=1, max_size=25)


def model_of(sentences, order, prune=0):
    text = NumberedText(sentences)
    return estimate(text.words, text.tokens, order, prune=prune)


def mixture(parts, letters):
    words = [*SPECIAL_WORDS, *letters]
    components = [Component(model, words) for model, _ in parts]
    return interpolate(components, [weight for _, weight in parts], words)


estimated = st.builds(model_of, corpora, st.integers(1, 5), st.integers(0, 2))
weighted = st.lists(st.tuples(estimated, st.floats(0.1, 1)), min_size=1, max_size=3)
models = estimated | st.builds(mixture, weighted, st.sampled_from(["edcba", "fba"]))


def tokens_of(model):
    return st.sampled_from([0, *range(3, len(model.words))])


def sentence_score(model, tokens):
    total, state = 0.0, np.array([model.start])
    for token in (*tokens, END_ID):
        score, state = model.advance(state, np.array([token]))
        total += score[0]
    return total


def arpa_score(ngrams, context, word):
    if (*context, word) in ngrams:
        return ngrams[*context, word][0]
    return ngrams.get(context, (0, 0))[1] + arpa_score(ngrams, context[1:], word)


def textbook_kneser_ney(sentences, order):
    """Chen and Goodman's formulas, written with dictionaries."""
    padded = [("<s>", *sentence, "</s>") for sentence in sentences]
    raw = Counter(
        s[i : i + n] for s in padded for n in range(1, order + 1) for i in range(len(s) - n + 1)
    )
    preceded = Counter(ngram[1:] for ngram in raw)
    counts = {g: raw[g] if len(g) == order or g[0] == "<s>" else preceded[g] for g in raw}
    del counts["<s>",]
    discounts = {}
    for length in range(1, order + 1):
        n = Counter(count for ngram, count in counts.items() if len(ngram) == length)
        y = n[1] / (n[1] + 2 * n[2])
        discounts[length] = [0, *(k - (k + 1) * y * n[k + 1] / n[k] for k in (1, 2, 3))]

    def probability(ngram):
        if not ngram:
            return 1 / (sum(len(g) == 1 for g in counts) + 1)
        siblings = [count for g, count in counts.items() if g[:-1] == ngram[:-1]]
        taken = discounts[len(ngram)]
        own = counts[ngram] - taken[min(counts[ngram], 3)]
        shared = sum(taken[min(count, 3)] for count in siblings) * probability(ngram[1:])
        return (own + shared) / sum(siblings)

    return {ngram: probability(ngram) for ngram in counts}


def test_estimates_match_the_textbook(write, tmp_path):
    rng = random.Random(0)
    words = [f"w{i}" for i in range(300)]
    weights = [1 / rank for rank in range(1, 301)]
    sentences = [rng.choices(words, weights, k=rng.randint(1, 8)) for _ in range(250)]
    corpus = write("text.txt", "\n".join(map(" ".join, sentences)))
    train_lm([corpus], tmp_path / "lm.arpa", order=3)
    ngrams = valid_arpa(tmp_path / "lm.arpa")
    expected = textbook_kneser_ney(sentences, 3)
    assert set(ngrams) == {*expected, ("<s>",), ("<UNK>",)}
    for ngram, probability in expected.items():
        assert ngrams[ngram][0] == pytest.approx(math.log10(probability), abs=2e-6)


@given(models)
def test_every_context_s_probabilities_sum_to_one(model):
    tokens = np.array([token for token in range(len(model.words)) if token != START_ID])
    for node in range(model.bounds[-2]):
        scores, _ = model.advance(np.full(len(tokens), node), tokens)
        assert (10**scores).sum() == pytest.approx(1, abs=1e-5)


@given(weighted)
def test_each_ngram_of_a_mixture_has_the_weighted_probability(parts):
    mixed = mixture(parts, "edcba")

    def probability(model, ngram):
        state = np.zeros(1, int)
        for token in model.number(ngram):
            score, state = model.advance(state, np.array([token]))
        lacking = ngram[-1] not in model.words[1:]
        return 10 ** score[0] / (len(mixed.words) - len(model.words) + 1 if lacking else 1)

    ngrams = [[]]
    for key, log_prob in zip(mixed.keys[1:], mixed.log_probs[1:], strict=True):
        context, token = divmod(key, len(mixed.words))
        ngrams.append([*ngrams[context], mixed.words[token]])
        expected = np.average(
            [probability(model, ngrams[-1]) for model, _ in parts], weights=[w for _, w in parts]
        )
        assert 10.0**log_prob == pytest.approx(expected, abs=1e-6)
    assert len(ngrams) >= max(len(model.keys) for model, _ in parts)


@given(models, st.integers(1, 2), st.integers(1, 4), st.data())
def test_search_equals_brute_force(model, arity, n_best, data):
    arc = st.tuples(st.lists(tokens_of(model), min_size=arity, max_size=arity), st.floats(-2, 0))
    lattice = st.lists(st.lists(arc, min_size=1, max_size=3), max_size=4)
    lattices = data.draw(st.lists(lattice, max_size=4))
    slots = [slot for lattice in lattices for slot in lattice]
    arcs, bonuses = ([[arc[i] for arc in slot] for slot in slots] for i in (0, 1))
    paths = search(model, Lattices.of(arcs, list(map(len, lattices)), bonuses), n_best=n_best)

    def score(path):
        tokens = [token for arc, _ in path for token in arc]
        return sentence_score(model, tokens) + sum(bonus for _, bonus in path)

    start = 0
    for number, lattice in enumerate(lattices):
        best = sorted(map(score, itertools.product(*lattice)), reverse=True)[:n_best]
        padded = best + [-math.inf] * (n_best - len(best))
        assert paths.scores[:, number].tolist() == pytest.approx(padded)
        found = [tuple(row[start : start + len(lattice)]) for row in paths.choices[: len(best)]]
        assert len(set(found)) == len(best)
        assert [score(list(map(list.__getitem__, lattice, f))) for f in found] == pytest.approx(
            best
        )
        start += len(lattice)


@given(models, st.data())
def test_searching_only_the_open_stretches_gives_the_same_score(model, data):
    arc = st.tuples(st.just(NOTHING) | tokens_of(model), tokens_of(model))
    slot = st.lists(arc, min_size=1, max_size=1) | st.lists(arc, min_size=1, max_size=2)
    lines = data.draw(st.lists(st.lists(slot, max_size=14), max_size=3))
    lattices = Lattices.of([slot for line in lines for slot in line], list(map(len, lines)))
    choices = iter(best_choices(model, lattices))
    for line, best in zip(lines, search(model, lattices).scores[0], strict=True):
        tokens = [token for slot in line for token in slot[next(choices)] if token != NOTHING]
        assert sentence_score(model, tokens) == pytest.approx(best)


def test_a_narrow_beam_drops_a_path_that_starts_badly():
    model = model_of([["a", "x"]] * 9 + [["b", "y"]] * 4, 2)
    a, b, y = model.number(["a", "b", "y"])
    lattices = Lattices.of([[a, b], [y]], [2])
    assert search(model, lattices).choices.tolist() == [[1, 0]]
    assert search(model, lattices, beam=1).choices.tolist() == [[1, 0]]
    assert search(model, lattices, beam=0.1).choices.tolist() == [[0, 0]]


@given(models, st.data())
def test_arpa_and_binary_forms_give_the_model_s_scores(tmp_path, model, data):
    with (tmp_path / "lm.arpa").open("wb") as stream:
        write_arpa(model, stream)
    write_binary(model, tmp_path / "lm.npz")
    tokens = data.draw(st.lists(tokens_of(model), max_size=6))
    words = ("<s>", *(model.words[token] for token in tokens), "</s>")
    ngrams = valid_arpa(tmp_path / "lm.arpa")
    by_arpa = sum(arpa_score(ngrams, words[:i], words[i]) for i in range(1, len(words)))
    for copy in (model, load_lm(tmp_path / "lm.npz"), load_lm(tmp_path / "lm.arpa")):
        assert copy.words == model.words
        assert sentence_score(copy, tokens) == pytest.approx(by_arpa, abs=1e-4)
        twice = np.array([START_ID, *tokens, END_ID] * 2)
        assert copy.score(twice).sum() == pytest.approx(2 * by_arpa, abs=1e-4)


def test_pruning_keeps_only_repeated_ngrams():
    sentences = [["a", "b"], ["a", "b"], ["c"]]
    assert model_of(sentences, 2).counts == [6, 5]
    assert model_of(sentences, 2, prune=1).counts == [6, 3]


@pytest.mark.parametrize(("most", "what"), [(4, "tokens"), (9, "n-grams")])
def test_a_text_too_large_to_number_is_refused(monkeypatch, most, what):
    monkeypatch.setattr("asr_textprep.ngram.count._MOST", most)
    text = NumberedText([["a", "b", "c"]])
    with pytest.raises(TextprepError, match=f"over {most} {what}"):
        estimate(text.words, text.tokens, 3)


def written(model):
    arpa, binary = BytesIO(), BytesIO()
    write_arpa(model, arpa)
    write_binary(model, binary)
    return arpa.getvalue(), binary.getvalue()


def stored(words, tokens, order, space, prune=0):
    column = space.column(np.int32)
    column.append(tokens)
    return estimate_on_disk(words, column, order, space, prune=prune)


@settings(max_examples=25)
@given(corpora, corpora, st.integers(1, 5), st.integers(0, 2), st.integers(1, 9))
def test_runs_on_disk_give_the_bytes_of_one_run_in_memory(sentences, dev, order, prune, size):
    text, whole = NumberedText(sentences), model_of(sentences, order, prune)
    expected, tokens = written(whole), NumberedText(dev).tokens_in(text.words)
    with pytest.MonkeyPatch.context() as patch, Workspace() as space:
        patch.setattr("asr_textprep.ngram.count._RUN_TOKENS", 2 * size)
        patch.setattr("asr_textprep.ngram.workspace.BLOCK", size)
        patch.setattr("asr_textprep.ngram.workspace._WINDOW", 16 * size)
        model = stored(text.words, text.tokens, order, space, prune)
        assert written(model) == expected
        assert model.load_for(tokens).score(tokens).tolist() == whole.score(tokens).tolist()


def test_memory_does_not_grow_with_the_text(monkeypatch):
    """Half of the tokens are one word, which no division by first words could spread."""
    monkeypatch.setattr("asr_textprep.ngram.count._RUN_TOKENS", 20_000)
    monkeypatch.setattr("asr_textprep.ngram.workspace.BLOCK", 5000)
    monkeypatch.setattr("asr_textprep.ngram.workspace._WINDOW", 200_000)
    words, peaks = [*SPECIAL_WORDS, *map(str, range(997))], []
    for lines in (5000, 25_000):
        tokens = np.random.default_rng(0).integers(3, 1000, (lines, 12), np.int32)
        tokens[:, ::2] = 3
        tokens[:, 0], tokens[:, -1] = START_ID, END_ID
        with Workspace() as space:
            tracemalloc.start()
            stored(words, tokens.ravel(), 4, space)
            peaks.append(tracemalloc.get_traced_memory()[1])
            tracemalloc.stop()
    assert peaks[1] < 1.3 * peaks[0]
