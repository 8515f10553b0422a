"""Weighed n-grams in; blocks of the worthiest, with rounded counts, out."""

from collections.abc import Callable, Iterable
from typing import TypeVar

import numpy as np

from build_model.ngrams.worth import GRADES, Candidates, Weighed
from nextword.arrays import Floats, Ints, runs
from nextword.errors import NextwordError
from nextword.followers import NO_WORD, Block

Encoded = TypeVar("Encoded")

_COUNT_BITS, _PRUNED_BITS = 4, 3  # significant bits: counts up to 16 stay exact
_FULL_ENOUGH = 0.97


def quantize(counts: Ints, bits: int) -> Ints:
    """Round to a few significant bits: with 4, 1000 becomes 1024."""
    fraction, exponent = np.frexp(counts.astype(np.float32))
    return np.ldexp(np.rint(fraction * 2**bits), exponent - bits).astype(np.uint32)


def prune(candidates: Candidates, threshold: int, exact: bool = False) -> Block:
    """Keep the grades from `threshold` up. Contexts are left as bare, unshifted ids."""
    kept = np.flatnonzero(candidates.grades >= threshold)
    ngrams, counts = candidates.ngrams[kept], candidates.counts[kept]
    starts, lengths = runs(ngrams >> 16)
    pruned = candidates.totals[kept[starts]] - np.add.reduceat(counts, starts, dtype=np.uint32)
    if not exact:
        counts, pruned = quantize(counts, _COUNT_BITS), quantize(pruned, _PRUNED_BITS)
    contexts = (ngrams[starts] >> 16).view(np.int64)
    return Block(contexts, pruned, lengths, (ngrams & NO_WORD).astype(np.uint16), counts)


def rank_followers(block: Block, scores: Floats) -> Block:
    """Order each context's followers from the highest score down. Ties keep order."""
    owners = np.repeat(np.arange(len(block.lengths)), block.lengths)
    by_score = np.argsort(-scores, kind="stable")
    order = by_score[np.sort(owners[by_score] << 32 | np.arange(len(owners))) & 0xFFFFFFFF]
    return Block(
        block.contexts, block.pruned, block.lengths, block.words[order], block.counts[order]
    )


def fit_to_size(
    parts: Iterable[Weighed],
    budget: int,
    encode: Callable[[int], tuple[Encoded, int]],
    bytes_each: float,
) -> Encoded:
    """Search for the threshold at which `encode`, which also gives a size, just fits `budget`."""
    histogram = np.zeros(GRADES, np.int64)
    for grades, counts in (part.grades for part in parts):
        histogram[grades] += counts
    kept_from_top = histogram[::-1].cumsum()
    everything = int(kept_from_top[-1])
    fitting: tuple[int, Encoded] | None = None
    keep, too_many = min(everything, int(budget / bytes_each)), everything + 1
    for attempt in range(1, 100):
        encoded, size = encode(GRADES - int(kept_from_top.searchsorted(keep, "right")))
        if size > budget:
            too_many = keep
        elif size >= _FULL_ENOUGH * budget or keep == everything or attempt >= 4:
            return encoded
        else:
            fitting = keep, encoded
        if keep == 0 and not fitting:
            break
        keep = min(too_many - 1, int(keep * budget / size * 0.99**attempt))
        if fitting and keep <= fitting[0]:
            return fitting[1]
    raise NextwordError("The tables cannot be made that small. Raise --max-size.")
