"""The Kneser-Ney tables, with each order's own evidence."""

import numpy as np

from nextword.arrays import Floats, Ints
from nextword.context import Contexts
from nextword.signals.base import Opinion, pooled
from nextword.tables import ORDER, Tables
from nextword.tokenizer import START_ID, UNKNOWN_ID
from nextword.vocabulary import Vocabulary

PROPOSED = 12  # by each order, so the tables' best 12 are always among the candidates
LOG_PROBABILITY = ORDER - 1  # which feature of a word is log p(w | h)
WORD_MASS = 0  # which feature of a context is the probability that a word, not a mark, is next


class Ngrams:
    """Features of a word: log p at each order, its count at each order, and its frequency."""

    def __init__(self, tables: Tables, vocabulary: Vocabulary) -> None:
        self._tables = tables
        self._log_frequency = np.log(vocabulary.frequencies)
        marks = np.flatnonzero(~vocabulary.is_word)
        self._marks = marks[(marks != UNKNOWN_ID) & (marks != START_ID)][None]

    def consult(self, contexts: Contexts) -> Opinion:
        """See `Signal`."""
        tables = self._tables
        rows = tables.rows(contexts.history)

        def about_words(words: Ints) -> Floats:
            ids = pooled(words)
            counts, p = tables.by_order(rows, ids)
            features = np.log(p), np.log1p(counts[:, 1:]), self._log_frequency[ids][:, None]
            return np.concatenate(features, axis=1, dtype=np.float32)

        word_mass = 1 - tables.probabilities(rows, self._marks).sum(axis=1, keepdims=True)
        totals, backoffs = tables.followers.totals[rows[:, 1:]], tables.backoffs[rows[:, 1:]]
        about_context = word_mass, np.log(word_mass), np.log1p(totals), np.log(backoffs)
        proposals = tables.followers.first(rows, PROPOSED).reshape(len(rows), -1)
        return Opinion(proposals, np.concatenate(about_context, axis=1), about_words)
