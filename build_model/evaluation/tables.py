"""Score whole shards with the tables alone, and with the baseline that ignores context."""

import numpy as np
import pandas as pd

from build_model.corpus.shards import Shard
from build_model.evaluation.targets import TOP, Targets, ranks_in, tally
from build_model.ngrams.counting import pack_ngrams
from nextword.arrays import Ints
from nextword.model import Model
from nextword.tables import histories

_TOKENS_AT_ONCE = 1 << 14


class TablesScorer:
    """Finds each stored context's best words once, however often the test text comes to it."""

    def __init__(self, model: Model, targets: Targets) -> None:
        self._tables, self._targets = model.tables, targets
        self._commonest = np.flatnonzero(model.vocabulary.can_suggest)[:TOP]
        contexts = len(model.tables.backoffs)
        self._best = np.zeros((contexts, TOP), np.uint16)
        self._is_known = np.zeros(contexts, bool)

    def score(self, shard: Shard) -> dict[str, pd.DataFrame]:
        """Tallies for "tables" and "baseline"."""
        ids, wanted = self._targets.ids[shard.tokens], self._targets.as_written[shard.tokens]
        history = histories(ids[:-1])
        ranks, probabilities = np.full(len(ids), TOP, np.int8), np.ones(len(ids))
        # In sorted order, neighbouring searches touch the same memory.
        order = np.argsort(pack_ngrams(history, ids[1:]))
        for before in np.array_split(order, 1 + len(order) // _TOKENS_AT_ONCE):
            rows, at = self._tables.rows(history[before]), before + 1
            probabilities[at] = self._tables.probabilities(rows, ids[at, None])[:, 0]
            ranks[at] = ranks_in(self._best_words(rows), wanted[at])
        return {
            "tables": tally(shard, self._targets, ranks, probabilities),
            "baseline": tally(shard, self._targets, ranks_in(self._commonest[None], wanted), None),
        }

    def _best_words(self, rows: Ints) -> Ints:
        # The longest stored context settles all the shorter ones.
        longest = np.where(rows == len(self._best) - 1, 0, rows).max(axis=1)
        missing = np.flatnonzero(~self._is_known[longest])
        new, first = np.unique(longest[missing], return_index=True)
        if len(new):
            self._best[new] = self._tables.best(rows[missing[first]], TOP)[0]
            self._is_known[new] = True
        return self._best[longest]
