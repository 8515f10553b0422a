"""The tiny network that learned how far to trust each signal, context by context.

With x a word's features and c its context's:

    score(w) = v · relu(B relu(A x + C c + a) + b) + u · x + d
    P(w)     = exp score(w) / (1 + Σ over candidates of exp score)

The 1 stands for all other words, which is what keeps the probabilities honest.
"""

import numpy as np

from nextword.arrays import Floats, Ints
from nextword.weights import Weights


def layers(
    weights: Weights, words: Floats, contexts: Floats, lengths: Ints
) -> tuple[Floats, Floats, Floats]:
    """Both hidden layers and the scores. `words` has `lengths[i]` rows for `contexts[i]`."""
    first = words @ weights["A"]
    first += (contexts @ weights["C"] + weights["a"]).repeat(lengths, axis=0)
    np.maximum(first, 0, out=first)
    second = first @ weights["B"]
    second += weights["b"]
    np.maximum(second, 0, out=second)
    return first, second, second @ weights["v"] + words @ weights["u"] + weights["d"]


def odds(scores: Floats) -> Floats:
    """How many times likelier each word is than all non-candidates together."""
    return np.exp(np.minimum(scores, 60), dtype=float)


def normalize(scores: Floats, lengths: Ints) -> tuple[Floats, Floats]:
    """Each candidate's probability, and for each context that of all other words."""
    against_others = odds(scores)
    others = 1 / (1 + np.add.reduceat(against_others, lengths.cumsum() - lengths))
    return against_others * others.repeat(lengths), others
