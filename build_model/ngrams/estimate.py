"""Connects the stages: token ids in, the Parquet files of the tables out."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from build_model.ngrams import counting
from build_model.ngrams.discounts import FALLBACK, Discounts, counts_of_counts, estimate_discounts
from build_model.ngrams.pruning import fit_to_size, prune, rank_followers
from build_model.ngrams.worth import Candidates, weigh
from build_model.parallel import parallel_map
from build_model.parquet import Files, encode_blocks
from nextword.arrays import Ints, Mask
from nextword.followers import Block, Blocks, Followers, key_fields
from nextword.tables import ORDER, Tables
from nextword.vocabulary import Vocabulary

logger = logging.getLogger(__name__)

_BYTES_PER_NGRAM = 2.9  # a first guess, which the search for a threshold corrects


@dataclass(frozen=True)
class Estimate:
    """The tables' files, and their section of the manifest."""

    files: Files
    description: dict[str, Any]


def estimate_tables(shards: Sequence[Ints], vocabulary: Vocabulary, budget: int | None) -> Estimate:
    """Tables of at most `budget` bytes, or whole and exact ones if it is None."""
    pieces = counting.partitions(shards, counting.ngrams_in, vocabulary.counts)
    counted = list(parallel_map(counting.count_partition, pieces))
    unigrams = counting.unigram_counts((orders[0] for orders in counted), len(vocabulary))
    by_order = [
        [unigrams],
        *([counts.adjusted for counts in same] for same in zip(*counted, strict=True)),
    ]
    discounts = [_discounts(order, adjusted) for order, adjusted in enumerate(by_order, 1)]
    seen = [sum(map(np.count_nonzero, adjusted)) for adjusted in by_order]
    del by_order

    # Where repeated n-grams alone overfill the budget, those seen once are not worth weighing.
    repeated = sum(np.count_nonzero(counts.raw > 1) for orders in counted for counts in orders)
    least_count = 2 if budget and repeated * _BYTES_PER_NGRAM > 1.25 * budget else 1
    ranker = _Ranker(unigrams, discounts, vocabulary.can_suggest)
    # Popping frees each partition's counts as soon as it has been weighed.
    weighed = list(
        parallel_map(
            lambda orders: weigh(orders, discounts, ranker.unigram_probabilities, least_count),
            (counted.pop(0) for _ in range(len(counted))),
        )
    )

    def encode(threshold: float) -> tuple[Estimate, int]:
        parts = parallel_map(lambda orders: ranker.blocks(orders, threshold, not budget), weighed)
        blocks = [[ranker.unigrams], *zip(*parts, strict=True)]
        files = encode_blocks("ngrams", [block for same in blocks for block in same])
        kept = [sum(len(block.words) for block in same) for same in blocks]
        description = {"discounts": discounts, "seen": list(map(int, seen)), "kept": kept}
        return Estimate(files, description), sum(map(len, files.values()))

    if budget is None:
        return encode(-np.inf)[0]
    worths = [candidates.worth for orders in weighed for candidates in orders]
    return fit_to_size(worths, budget, encode, _BYTES_PER_NGRAM)


def _discounts(order: int, adjusted: Sequence[Ints]) -> Discounts:
    discounts = estimate_discounts(np.sum([counts_of_counts(part) for part in adjusted], axis=0))
    if discounts is None:
        logger.info("The counts give no discounts for %d-grams; using 0.5, 1 and 1.5.", order)
    return discounts or FALLBACK


class _Ranker:
    """Stores followers by their final probability, which is what makes `Tables.best` exact."""

    def __init__(self, unigrams: Ints, discounts: list[Discounts], can_suggest: Mask) -> None:
        self._discounts, self._can_suggest = discounts, can_suggest
        words = np.flatnonzero(unigrams)
        block = Block(np.array([0]), np.array([0]), np.array([len(words)]), words, unigrams[words])
        self.unigrams = _keyed(block, 1)
        tables = self._tables([])
        everything = np.arange(len(unigrams))[None]
        self.unigram_probabilities = tables.probabilities(np.array([[0]]), everything)[0]
        self.unigrams = self._ranked(self.unigrams, 1, tables)

    def blocks(self, orders: Sequence[Candidates], threshold: float, exact: bool) -> list[Block]:
        """One partition's bigrams, trigrams and 4-grams."""
        blocks = [_keyed(prune(part, threshold, exact), n) for n, part in enumerate(orders, 2)]
        tables = self._tables(blocks)
        return [self._ranked(block, n, tables) for n, block in enumerate(blocks, 2)]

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
