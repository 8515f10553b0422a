"""Connects the stages: token ids in, the Parquet files of the tables out."""

import logging
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from build_model.corpus.shards import Corpus
from build_model.ngrams.counting import count_partition, ngrams_in, unigram_counts
from build_model.ngrams.discounts import FALLBACK, Discounts, counts_of_counts, estimate_discounts
from build_model.ngrams.ordering import Orderer
from build_model.ngrams.partitions import map_partitions
from build_model.ngrams.pruning import fit_to_size
from build_model.ngrams.worth import weigh_partition
from build_model.parquet import Files, encode_blocks
from nextword.arrays import Ints
from nextword.vocabulary import Vocabulary

logger = logging.getLogger(__name__)

_BYTES_PER_NGRAM = 2.6  # a first guess, which the search for a threshold corrects


@dataclass(frozen=True)
class Estimate:
    """The tables' files, and their section of the manifest."""

    files: Files
    description: dict[str, Any]


def estimate_tables(
    corpus: Corpus, id_of_form: Ints, vocabulary: Vocabulary, budget: int | None
) -> Estimate:
    """Tables of at most `budget` bytes, or whole and exact ones if it is None."""
    workspace = corpus.workspace
    counted = map_partitions(
        corpus,
        lambda shard: ngrams_in(id_of_form[shard.tokens]),
        partial(count_partition, workspace.store),
    )
    unigrams = unigram_counts(counted, len(vocabulary))
    t = [counts_of_counts(unigrams), *np.sum([part.counts_of_counts for part in counted], axis=0)]
    discounts = [_discounts(order, own) for order, own in enumerate(t, 1)]
    orderer = Orderer(unigrams, discounts, vocabulary.can_suggest)

    # Where repeated n-grams alone overfill the budget, those seen once are not worth weighing.
    repeated = sum(part.repeated for part in counted)
    least_count = 2 if budget and repeated * _BYTES_PER_NGRAM > 1.125 * budget else 1
    weigh = partial(weigh_partition, discounts, orderer.unigram_p, least_count, workspace.store)
    weighed = []
    for part, orders in zip(counted, workspace.map(weigh, counted), strict=True):
        weighed.append(orders)
        for counts in chain.from_iterable(part.orders):
            counts.discard()

    def encode(threshold: int) -> tuple[Estimate, int]:
        parts = workspace.map(partial(orderer.blocks, threshold, not budget), weighed)
        blocks = [[orderer.unigrams], *(list(chain(*same)) for same in zip(*parts, strict=True))]
        files = encode_blocks("ngrams", list(chain(*blocks)))
        kept = [sum(len(block.words) for block in same) for same in blocks]
        description = {"discounts": discounts, "seen": [int(own[0]) for own in t], "kept": kept}
        return Estimate(files, description), sum(map(len, files.values()))

    if budget is None:
        return encode(0)[0]
    return fit_to_size(chain(*chain(*weighed)), budget, encode, _BYTES_PER_NGRAM)


def _discounts(order: int, t: Ints) -> Discounts:
    discounts = estimate_discounts(t)
    if discounts is None:
        logger.info("The counts give no discounts for %d-grams; using 0.5, 1 and 1.5.", order)
    return discounts or FALLBACK
