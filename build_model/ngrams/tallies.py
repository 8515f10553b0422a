"""Counting by sorting. A tally is some distinct keys in order, and how often each occurs."""

from collections.abc import Sequence

import numpy as np

from nextword.arrays import Ints, runs

Tally = tuple[Ints, Ints]


def count_keys(pieces: Sequence[Ints]) -> Tally:
    """The tally of all the keys in some arrays."""
    keys = np.concatenate(pieces)
    keys.sort()
    starts, counts = runs(keys)
    return keys[starts], counts.astype(np.uint32)


def add_tallies(one: Sequence[Ints], other: Sequence[Ints]) -> tuple[Ints, ...]:
    """The sum of two tallies, which may have more than one count for each key."""
    keys, *columns = map(np.concatenate, zip(one, other, strict=True))
    order = keys.argsort(kind="stable")  # which only has to merge two sorted runs
    starts, _ = runs(keys[order])
    sums = (np.add.reduceat(counts[order], starts, dtype=counts.dtype) for counts in columns)
    return keys[order[starts]], *sums


def counts_in(tally: Sequence[Ints], wanted: Ints) -> Ints:
    """The count of each wanted key, or 0."""
    keys, counts = tally
    if not len(keys):
        return np.zeros(len(wanted), counts.dtype)
    at = keys.searchsorted(wanted).clip(max=len(keys) - 1)
    return counts[at] * (keys[at] == wanted)
