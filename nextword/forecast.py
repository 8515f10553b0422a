"""What every kind of model answers with: a distribution over the next word."""

from typing import Protocol

import numpy as np

from nextword.arrays import Floats, Ints
from nextword.context import Contexts
from nextword.followers import NO_WORD
from nextword.signals.base import pooled
from nextword.tables import Tables


class Forecast(Protocol):
    """For n contexts. Words are identities, as in `Passage`."""

    def best(self, k: int) -> tuple[Ints, Floats]:
        """The exact `k` likeliest words, (n, k). Where there are fewer, probabilities are 0."""

    def probabilities(self, words: Ints) -> Floats:
        """For any words, (n, m)."""


class TablesForecast:
    """Plain Kneser-Ney."""

    _NEW_WORD_SHARE = 0.1  # of the pool of rare words, for one that has already been typed

    def __init__(self, tables: Tables, contexts: Contexts) -> None:
        self._tables, self._rows = tables, tables.rows(contexts.history)

    def best(self, k: int) -> tuple[Ints, Floats]:
        """See `Forecast`."""
        return self._tables.best(self._rows, k)

    def probabilities(self, words: Ints) -> Floats:
        """See `Forecast`."""
        share = np.where(words > NO_WORD, self._NEW_WORD_SHARE, 1)
        return self._tables.probabilities(self._rows, pooled(words)) * share
