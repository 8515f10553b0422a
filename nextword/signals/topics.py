"""What kind of document this seems to be: a tweet of thanks, a match report, a recipe."""

import numpy as np

from nextword.arrays import Floats, Ints
from nextword.context import Contexts
from nextword.folder import ModelFolder
from nextword.signals.base import Opinion, pooled
from nextword.vocabulary import Vocabulary
from nextword.weights import read_weights

STEP = 0.1  # log-lifts are stored as whole numbers of this
# Naive Bayes is too sure of itself, so the ranker also gets a gentler reading.
_CONFIDENCE = np.array([[1], [0.35]], np.float32) * STEP


class Topics:
    """Features of a word: how much likelier the context's topic makes it.

    With lift(w, t) = P(w | t) / P(w):
        P(t | context) ∝ P(t) Π over the context of lift(w, t)
        feature(w)     = log Σ over t of P(t | context) lift(w, t)
    """

    def __init__(self, log_lifts: Ints, log_priors: Floats) -> None:
        self._log_lifts, self._log_priors = log_lifts, log_priors

    def consult(self, contexts: Contexts) -> Opinion:
        """See `Signal`."""
        running = self._log_lifts[contexts.passage.ids].cumsum(axis=0, dtype=np.float32)
        votes = running[contexts.ends - 1] - running[contexts.starts]
        scores = _CONFIDENCE * votes[:, None] + self._log_priors
        p = np.exp(scores - scores.max(axis=2, keepdims=True))
        p /= p.sum(axis=2, keepdims=True)

        def about_words(words: Ints) -> Floats:
            lifts = np.exp(self._log_lifts[pooled(words)] * np.float32(STEP))
            return np.log(p @ lifts.swapaxes(1, 2))

        return Opinion(np.zeros((len(p), 0), int), p.max(axis=2), about_words)


def load(folder: ModelFolder, _vocabulary: Vocabulary) -> Topics:
    """The signal, from each word's lift in each topic."""
    return Topics(**read_weights(folder.table("topics")))
