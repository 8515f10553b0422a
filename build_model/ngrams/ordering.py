"""Store each context's followers by their final probability, which makes `Tables.best` exact."""

from dataclasses import replace
from itertools import chain

import numpy as np

from build_model.ngrams.discounts import Discounts
from build_model.ngrams.pruning import prune, rank_followers
from build_model.ngrams.worth import Weighed
from nextword.arrays import Ints, Mask
from nextword.followers import Block, Blocks, Followers, key_fields
from nextword.tables import ORDER, Tables


class Orderer:
    """Holds what every partition needs to know of the whole: the unigrams and the discounts."""

    def __init__(self, unigrams: Ints, discounts: list[Discounts], can_suggest: Mask) -> None:
        self._discounts, self._can_suggest = discounts, can_suggest
        words = np.flatnonzero(unigrams)
        block = Block(np.array([0]), np.array([0]), np.array([len(words)]), words, unigrams[words])
        self.unigrams = _keyed(block, 1)
        tables = self._tables([])
        everything = np.arange(len(unigrams))[None]
        self.unigram_p = tables.probabilities(np.array([[0]]), everything)[0]
        self.unigrams = self._ranked(self.unigrams, 1, tables)

    def blocks(self, threshold: int, exact: bool, orders: list[list[Weighed]]) -> list[list[Block]]:
        """One partition's bigrams, trigrams and 4-grams, pruned and in order."""
        pruned = {
            n: [_keyed(prune(part.kept.load(), threshold, exact), n) for part in parts]
            for n, parts in enumerate(orders, 2)
        }
        tables = self._tables(list(chain(*pruned.values())))
        return [[self._ranked(block, n, tables) for block in same] for n, same in pruned.items()]

    def _tables(self, blocks: list[Block]) -> Tables:
        followers = Followers(Blocks.of([self.unigrams, *blocks]))
        return Tables(followers, self._discounts, self._can_suggest)

    def _ranked(self, block: Block, order: int, tables: Tables) -> Block:
        # Within one context, a lone follower needs no rank.
        crowded = block.lengths > 1
        rows = tables.rows(key_fields(block.contexts[crowded])[:, 1:])[:, :order]
        at = np.repeat(crowded, block.lengths)
        words = block.words[at]
        p = tables.probabilities(np.repeat(rows, block.lengths[crowded], axis=0), words[:, None])
        scores = np.zeros(len(at))
        scores[at] = p[:, 0] * self._can_suggest[words]
        return rank_followers(block, scores)


def _keyed(block: Block, order: int) -> Block:
    """Widen a block's bare contexts to keys: the order, the ids, then `NO_WORD` for each unused."""
    unused_bits = 16 * (ORDER - order)
    return replace(
        block, contexts=order << 48 | block.contexts << unused_bits | (1 << unused_bits) - 1
    )
