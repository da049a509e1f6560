import itertools
import math
import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from kaldi_rules import valid_arpa

from asr_textprep.ngram import NgramModel, NumberedText, best_paths, estimate, write_arpa
from asr_textprep.ngram.text import END_ID, START_ID
from asr_textprep.prepare import train_lm

corpora = st.lists(st.lists(st.sampled_from("abcde"), max_size=7), min_size=1, max_size=25)
models = st.builds(
    lambda sentences, order, prune: estimate(NumberedText(sentences), order, prune=prune),
    corpora,
    st.integers(1, 5),
    st.integers(0, 2),
)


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


@given(models, st.data())
def test_search_equals_brute_force(model, data):
    token = st.sampled_from([0, *range(3, len(model.words))])
    lattice = st.lists(st.lists(token, min_size=1, max_size=3), max_size=4)
    lattices = data.draw(st.lists(lattice, max_size=4))
    for slots, path in zip(lattices, best_paths(model, lattices), strict=True):
        assert all(token in slot for token, slot in zip(path, slots, strict=True))
        best = max(sentence_score(model, other) for other in itertools.product(*slots))
        assert sentence_score(model, path) == pytest.approx(best)


@given(models, st.data())
def test_arpa_and_binary_forms_give_the_model_s_scores(tmp_path, model, data):
    with (tmp_path / "lm.arpa").open("wb") as stream:
        write_arpa(model, stream)
    model.save(tmp_path / "lm.npz")
    tokens = data.draw(st.lists(st.sampled_from([0, *range(3, len(model.words))]), max_size=6))
    words = ("<s>", *(model.words[token] for token in tokens), "</s>")
    ngrams = valid_arpa(tmp_path / "lm.arpa")
    by_arpa = sum(arpa_score(ngrams, words[:i], words[i]) for i in range(1, len(words)))
    assert sentence_score(model, tokens) == pytest.approx(by_arpa, abs=1e-4)
    assert sentence_score(NgramModel.load(tmp_path / "lm.npz"), tokens) == pytest.approx(
        by_arpa, abs=1e-4
    )


def test_pruning_keeps_only_repeated_ngrams():
    text = NumberedText([["a", "b"], ["a", "b"], ["c"]])
    assert estimate(text, 2).counts == [6, 5]
    assert estimate(text, 2, prune=1).counts == [6, 3]


def test_reserved_tokens_in_the_text_do_not_reach_the_model(write, tmp_path):
    corpus = write("lm.txt", "<s> a <unk> #0 b </s>\n\n<eps> <UNK>\n")
    model = train_lm([corpus], tmp_path / "lm.arpa.gz", order=2)
    assert model.counts[0] == len(["<UNK>", "<s>", "</s>", "a", "b"])
    assert model.notes.counts.total() == 4
    assert ("a", "<UNK>") in valid_arpa(tmp_path / "lm.arpa.gz")
