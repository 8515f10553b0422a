"""Counts in; the n-grams that could survive pruning, each with its worth, out."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from build_model.ngrams.counting import Counted, Counts, shorten
from build_model.ngrams.discounts import Discounts
from build_model.ngrams.tallies import Tally, count_keys
from build_model.work.store import Kept, Store
from nextword.arrays import Floats, Ints, runs

GRADES = 1 << 16


class Candidates(NamedTuple):
    """Some consecutive n-grams of one order."""

    ngrams: Ints
    counts: Ints  # adjusted
    totals: Ints  # Z of each n-gram's context, before any pruning
    grades: Ints  # of worth


class Weighed(NamedTuple):
    """Candidates in a store, and how many have each grade."""

    kept: Kept[Candidates]
    grades: Tally

    @classmethod
    def of(cls, candidates: Candidates, store: Store) -> "Weighed":
        """Put candidates in a store."""
        return cls(store.keep(candidates), count_keys([candidates.grades]))


def grade(raw: Ints, log_gain: Floats) -> Ints:
    """The log-likelihood that new text would lose without an n-gram, as one of `GRADES`.

    An n-gram seen c times turns up about c - 0.85 times in as much new text, so
        worth = (c - 0.85) log_gain
    A positive float's leading bits sort as it does, and 16 of them make a small histogram.
    """
    worth = np.abs((raw - 0.85) * log_gain).astype(np.float32)
    return (worth.view(np.uint32) >> 15).astype(np.uint16)


def weigh_partition(
    discounts: Sequence[Discounts],
    unigram_p: Floats,
    least_count: int,
    store: Store,
    partition: Counted,
) -> list[list[Weighed]]:
    """Weigh the n-grams seen at least `least_count` times. They are laid out as the counts are."""
    (whole,), *sliced = partition.orders
    unigrams = np.arange(len(unigram_p), dtype=np.uint64), unigram_p
    bigrams, bigram_p = _weigh(whole.load(), discounts[1], unigrams, least_count)
    weighed = [[Weighed.of(bigrams, store)], [], []]
    for orders in zip(*sliced, strict=True):
        lower = bigrams.ngrams, bigram_p
        for n, counts in enumerate(orders, 3):
            candidates, p = _weigh(counts.load(), discounts[n - 1], lower, least_count)
            weighed[n - 2].append(Weighed.of(candidates, store))
            lower = candidates.ngrams, p
    return weighed


def _weigh(
    counts: Counts, three: Discounts, lower: tuple[Ints, Floats], least_count: int
) -> tuple[Candidates, Floats]:
    """Candidates and their p(w | h), from the keys and probabilities of the order below.

    Backing off would cost each use a log_gain of log [p(w | h) / (γ(h) p(w | h'))].
    """
    starts, lengths = runs(counts.ngrams >> 16)
    discount = np.array([0, *three], np.float32).take(counts.adjusted, mode="clip")
    chosen = np.flatnonzero(counts.raw >= least_count)
    context = np.repeat(np.arange(len(starts), dtype=np.int32), lengths)[chosen]
    totals = np.add.reduceat(counts.adjusted, starts, dtype=np.uint32)[context]
    backoff = np.add.reduceat(discount, starts)[context] / totals
    ngrams, adjusted = counts.ngrams[chosen], counts.adjusted[chosen]
    # The shorter n-gram is at least as common, so it was chosen too.
    lower_ngrams, lower_p = lower
    backed_off = backoff * lower_p[lower_ngrams.searchsorted(shorten(ngrams))]
    p = (adjusted - discount[chosen]) / totals + backed_off
    grades = grade(counts.raw[chosen], np.log(p / backed_off))
    return Candidates(ngrams, adjusted, totals, grades), p
