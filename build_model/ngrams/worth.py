"""Counts in; the n-grams that could survive pruning, each with its worth, out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from build_model.ngrams.counting import Counts, shorten
from build_model.ngrams.discounts import Discounts
from nextword.arrays import Floats, Ints, runs

# An n-gram seen c times turns up about c - 0.85 times in as much new text.
EXPECTED_SHORTFALL = 0.85


@dataclass(frozen=True)
class Candidates:
    """Sorted n-grams of one order in one partition."""

    ngrams: Ints
    counts: Ints  # adjusted
    totals: Ints  # Z of each n-gram's context, before any pruning
    worth: Floats


def weigh(
    orders: Sequence[Counts], discounts: Sequence[Discounts], unigrams: Floats, least_count: int
) -> list[Candidates]:
    """Weigh the n-grams, bigrams first, that were seen at least `least_count` times.

    Worth is the log-likelihood that new text would lose if the n-gram had to back off:
        worth(hw) = (raw count - 0.85) log [p(w | h) / (γ(h) p(w | h'))]
    """
    weighed: list[Candidates] = []
    p = unigrams
    for counts, three in zip(orders, discounts[1:], strict=True):
        starts, lengths = runs(counts.ngrams >> 16)
        discount = np.array([0, *three], np.float32).take(counts.adjusted, mode="clip")
        chosen = np.flatnonzero(counts.raw >= least_count)
        context = np.repeat(np.arange(len(starts), dtype=np.int32), lengths)[chosen]
        totals = np.add.reduceat(counts.adjusted, starts, dtype=np.uint32)[context]
        backoff = np.add.reduceat(discount, starts)[context] / totals
        ngrams, adjusted = counts.ngrams[chosen], counts.adjusted[chosen]
        # The shorter n-gram is at least as common, so it was chosen too.
        shorter = weighed[-1].ngrams.searchsorted(shorten(ngrams)) if weighed else ngrams & 0xFFFF
        backed_off = backoff * p[shorter]
        p = (adjusted - discount[chosen]) / totals + backed_off
        worth = (counts.raw[chosen] - EXPECTED_SHORTFALL) * np.log(p / backed_off)
        weighed.append(Candidates(ngrams, adjusted, totals, worth.astype(np.float32)))
    return weighed
