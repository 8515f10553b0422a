"""One distribution over the next word, from all the signals.

The ranker gives probabilities to some dozens of candidates, and one to all other words together.
Those other words share it in the proportions that the tables give them.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from nextword import ranker
from nextword.arrays import Floats, Ints, best_in_rows
from nextword.context import Contexts
from nextword.evidence import Evidence
from nextword.followers import NO_WORD
from nextword.signals.base import Signal
from nextword.signals.ngrams import LOG_PROBABILITY, PROPOSED, WORD_MASS
from nextword.tables import Tables
from nextword.tokenizer import UNKNOWN_ID
from nextword.vocabulary import Vocabulary
from nextword.weights import Weights


@dataclass(frozen=True)
class Mixture:
    """The signals, and the ranker that was fitted to them."""

    signals: Mapping[str, Signal]
    weights: Weights
    tables: Tables
    vocabulary: Vocabulary

    def forecast(self, contexts: Contexts) -> "MixedForecast":
        """What comes after each context."""
        return MixedForecast(self, contexts, Evidence.gather(self.signals, contexts))


class MixedForecast:
    """For n contexts, the probability of each word, given that a word comes next."""

    def __init__(self, mixture: Mixture, contexts: Contexts, evidence: Evidence) -> None:
        self._mixture, self._contexts, self._evidence = mixture, contexts, evidence
        self.candidates = evidence.candidates(mixture.vocabulary.can_suggest_identity)
        self._about_contexts = evidence.about_contexts()
        is_word = self.candidates != NO_WORD
        features, lengths = evidence.about_words(self.candidates), is_word.sum(axis=1)
        scores = ranker.layers(mixture.weights, features, self._about_contexts, lengths)[-1]
        self._p, self._by_tables = np.zeros((2, *is_word.shape))
        self._p[is_word], self._others = ranker.normalize(scores, lengths)
        self._by_tables[is_word] = np.exp(features[:, LOG_PROBABILITY])
        self._by_tables *= self.candidates < NO_WORD
        self._word_mass = self._about_contexts[:, WORD_MASS]
        unclaimed = np.maximum(self._word_mass - self._by_tables.sum(axis=1), 1e-6)
        self._tail_scale = (self._others / unclaimed)[:, None]

    def without(self, signal: str) -> "MixedForecast":
        """The forecast when one signal is not heard. The ranker was fitted for this too."""
        return MixedForecast(
            self._mixture, self._contexts, replace(self._evidence, left_out=signal)
        )

    def best(self, k: int) -> tuple[Ints, Floats]:
        """See `Forecast`."""
        width = self.candidates.shape[1]
        words, p = np.full((len(self.candidates), k), NO_WORD), np.zeros((len(self.candidates), k))
        words[:, :width], p[:, :width] = best_in_rows(self.candidates, self._p, k)
        # The tables' best few are all candidates, so no other word beats the last of those few.
        ceiling = np.sort(self._by_tables)[:, -min(PROPOSED, width), None] * self._tail_scale
        unsure = np.flatnonzero((p[:, -1:] <= ceiling).any(axis=1))
        if len(unsure):
            tables = self._mixture.tables
            tail, tail_p = tables.best(tables.rows(self._contexts.history[unsure]), k + width)
            is_new = (tail[:, :, None] != self.candidates[unsure, None]).all(axis=2)
            all_p = np.hstack([p[unsure], tail_p * is_new * self._tail_scale[unsure]])
            words[unsure], p[unsure] = best_in_rows(np.hstack([words[unsure], tail]), all_p, k)
        return words, p

    def probabilities(self, words: Ints) -> Floats:
        """The ranker's own figure for any words, as though each were one more candidate."""
        features, lengths = self._evidence.about_words(words), np.full(len(words), words.shape[1])
        scores = ranker.layers(self._mixture.weights, features, self._about_contexts, lengths)[-1]
        return ranker.odds(scores).reshape(words.shape) * self._others[:, None]

    def token_probabilities(self, ids: Ints, by_tables: Floats) -> Floats:
        """P(token) for one word id after each context, comparable with the tables' own figure.

        Marks keep the tables' probabilities, so words share the rest. `UNKNOWN_ID` has that of
        every word outside the vocabulary.
        """
        is_it = np.where(self.candidates > NO_WORD, UNKNOWN_ID, self.candidates) == ids[:, None]
        in_tail = ~is_it.any(axis=1) | (ids == UNKNOWN_ID)
        p: Floats = (self._p * is_it).sum(axis=1) + in_tail * by_tables * self._tail_scale[:, 0]
        return p * self._word_mass
