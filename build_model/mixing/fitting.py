"""Fit `nextword.ranker` by softmax regression: back-propagation and Adam, in numpy."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from tqdm import tqdm

from build_model.mixing.examples import Examples
from nextword import ranker
from nextword.arrays import Floats, offsets_of
from nextword.signals.ngrams import LOG_PROBABILITY
from nextword.weights import Weights

_FIRST_LAYER, _SECOND_LAYER = 64, 32
_PASSES = 3
_RATE = 0.01
# A step mixes short pieces from all over the text, because neighbouring contexts are alike.
_CONTEXTS_PER_PIECE, _PIECES_PER_STEP = 16, 8


class _Standardizer:
    """Training sees features with mean 0 and deviation 1. Saved weights take them as they come."""

    def __init__(self, sample: Examples) -> None:
        self.word_mean, self.word_spread = self._moments(sample.words)
        self.context_mean, self.context_spread = self._moments(sample.contexts)

    @staticmethod
    def _moments(features: Floats) -> tuple[Floats, Floats]:
        features = features.astype(float)
        spread = np.maximum(features.std(axis=0), 0.1)
        return features.mean(axis=0).astype(np.float32), spread.astype(np.float32)

    def apply(self, examples: Examples) -> Examples:
        """The examples, standardised."""
        words = (examples.words - self.word_mean) / self.word_spread
        contexts = (examples.contexts - self.context_mean) / self.context_spread
        return replace(examples, words=words, contexts=contexts)

    def absorb(self, weights: Weights) -> Weights:
        """Weights that give the same scores for features that are not standardised."""
        a, c = weights["A"] / self.word_spread[:, None], weights["C"] / self.context_spread[:, None]
        u = weights["u"] / self.word_spread
        shift = weights["a"] - self.word_mean @ a - self.context_mean @ c
        return weights | {
            "A": a,
            "C": c,
            "a": shift,
            "u": u,
            "d": weights["d"] - self.word_mean @ u,
        }


def fit_ranker(examples: Sequence[Examples]) -> Weights:
    """The weights that make the words that came next likeliest. The same examples give the same."""
    random = np.random.default_rng(0)
    pieces = [piece for some in examples for piece in _cut(some)]
    standardizer = _Standardizer(_join(pieces[:: max(1, len(pieces) // 1000)]))
    weights = _starting_weights(standardizer, random)
    means = {name: np.zeros_like(values) for name, values in weights.items()}
    squares = {name: np.zeros_like(values) for name, values in weights.items()}
    order = np.concatenate([random.permutation(len(pieces)) for _ in range(_PASSES)])
    steps = np.array_split(order, max(1, len(order) // _PIECES_PER_STEP))
    for step, chosen in enumerate(tqdm(steps, desc="Fitting", leave=False, disable=None), 1):
        batch = standardizer.apply(_join([pieces[number] for number in chosen]))
        rate = _RATE * min(step / 100, 1 - step / (len(steps) + 1))
        for name, gradient in gradients(weights, batch).items():
            means[name] += 0.1 * (gradient - means[name])
            squares[name] += 0.01 * (gradient**2 - squares[name])
            weights[name] -= rate * means[name] / (np.sqrt(squares[name] / (1 - 0.99**step)) + 1e-8)
    return standardizer.absorb(weights)


def gradients(weights: Weights, batch: Examples) -> Weights:
    """Of the mean of -log P(answer). With respect to a score, that is P(w) - [w is the answer].

    For a word that is no candidate, P is its chance of being the answer rather than noise:
    odds / (odds + noise). This is noise-contrastive estimation (Gutmann and Hyvärinen 2010).
    """
    first, second, scores = ranker.layers(weights, batch.words, batch.contexts, batch.lengths)
    is_candidate, odds = batch.noise == 0, ranker.odds(scores)
    p, _ = ranker.normalize(np.where(is_candidate, scores, -np.inf), batch.lengths)
    np.divide(odds, odds + batch.noise, out=p, where=~is_candidate)
    at_scores = ((p - batch.is_answer) / len(batch.lengths)).astype(scores.dtype)
    at_second = np.outer(at_scores, weights["v"])
    at_second *= second > 0
    at_first = at_second @ weights["B"].T
    at_first *= first > 0
    at_contexts = np.add.reduceat(at_first, offsets_of(batch.lengths)[:-1])
    return {
        "A": batch.words.T @ at_first,
        "C": batch.contexts.T @ at_contexts,
        "a": at_contexts.sum(axis=0),
        "B": first.T @ at_second,
        "b": at_scores @ (second > 0) * weights["v"],
        "v": at_scores @ second,
        "u": at_scores @ batch.words,
        "d": at_scores.sum(keepdims=True),
    }


def _starting_weights(standardizer: _Standardizer, random: np.random.Generator) -> Weights:
    """A ranker that just repeats the tables, so that little text does little harm."""
    words, contexts = len(standardizer.word_mean), len(standardizer.context_mean)
    weights = {
        "A": random.normal(0, words**-0.5, (words, _FIRST_LAYER)),
        "C": random.normal(0, 0.5 * contexts**-0.5, (contexts, _FIRST_LAYER)),
        "a": np.zeros(_FIRST_LAYER),
        "B": random.normal(0, _FIRST_LAYER**-0.5, (_FIRST_LAYER, _SECOND_LAYER)),
        "b": np.zeros(_SECOND_LAYER),
        "v": np.zeros(_SECOND_LAYER),
        "u": (np.arange(words) == LOG_PROBABILITY) * standardizer.word_spread,
        "d": standardizer.word_mean[[LOG_PROBABILITY]] + 1,
    }
    return {name: values.astype(np.float32) for name, values in weights.items()}


def _cut(examples: Examples) -> Iterator[Examples]:
    offsets = offsets_of(examples.lengths)
    edges = [*range(0, len(examples.lengths), _CONTEXTS_PER_PIECE), len(examples.lengths)]
    for start, end in pairwise(edges):
        some, rows = slice(start, end), slice(offsets[start], offsets[end])
        yield Examples(
            examples.contexts[some],
            examples.lengths[some],
            examples.words[rows],
            examples.is_answer[rows],
            examples.noise[rows],
        )


def _join(pieces: Sequence[Examples]) -> Examples:
    fields = zip(*(vars(piece).values() for piece in pieces), strict=True)
    return Examples(*map(np.concatenate, fields))
