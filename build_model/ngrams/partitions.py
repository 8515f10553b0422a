"""Count more uint64 keys than fit in memory, by an external sort.

Each shard's keys are sorted into a *run*. A *partition* is all the keys, from every run, for a
range of the highest 16-bit field, so that it can be worked on alone. A word such as "the" fills
much more than a partition's share, so a partition is read in *slices*, ranges of the two highest
fields. Their edges come from a regular sample of the runs (Shi and Schaeffer 1992).
"""

from collections.abc import Callable, Iterator
from functools import partial, reduce
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from build_model.corpus.shards import Corpus, Shard
from build_model.ngrams.tallies import Tally, add_tallies, count_keys
from build_model.work.store import KeptKeys, Store
from build_model.work.threads import Result
from nextword.arrays import Ints, runs

_STRIDE = 256  # one key in so many is sampled, and the sample is also a run's index
_BYTES_PER_KEY = 120  # that counting takes, in a slice of up to twice the size intended
_SMALLEST_SLICE = 1 << 16
_USUAL_SLICE = 1 << 19  # keys: few enough for a slice's arrays to stay in cache
_FEW_SLICES = 256  # each reads from every run, so a large corpus takes larger ones if it can


class _Slice(NamedTuple):
    lowest: int
    highest: int
    stretches: list[tuple[KeptKeys, int, int]]  # each may have a few keys too many at its ends

    def tally(self, size: int) -> Tally:
        # Even one pair of fields can have too many keys, but then they repeat.
        sizes = np.cumsum([end - start for _, start, end in self.stretches])
        groups = zip(*runs(sizes // (3 * size)), strict=True)
        tallies = (count_keys([self._read(at) for at in range(n, n + k)]) for n, k in groups)
        return reduce(add_tallies, tallies)  # type: ignore[arg-type]

    def _read(self, number: int) -> Ints:
        run, start, end = self.stretches[number]
        keys = run.stretch(start, end)
        lowest, highest = np.uint64(self.lowest), np.uint64(self.highest)
        return keys[keys.searchsorted(lowest) : keys.searchsorted(highest, "right")]


def map_partitions(
    corpus: Corpus, keys_in: Callable[[Shard], Ints], step: Callable[[Iterator[Tally]], Result]
) -> list[Result]:
    """What `step` makes of each partition, in order, given the tally of each of its slices."""
    workspace = corpus.workspace
    sorted_runs, indexes = zip(*corpus.map(partial(_sort, keys_in, workspace.store)), strict=True)
    largest = max(_USUAL_SLICE, corpus.tokens // _FEW_SLICES)
    size = workspace.step_size(_BYTES_PER_KEY, _SMALLEST_SLICE, largest)
    edges = _slice_edges(np.sort(np.concatenate(indexes)), size)
    # Index entry i is key number i × stride, so an edge falls somewhere in the stride before it.
    past = np.array([[*index.searchsorted(edges), len(index)] for index in indexes]).T * _STRIDE
    starts, highest = (past - _STRIDE).clip(min=0), [*(edges[1:] - 1).tolist(), 2**64 - 1]

    def slice_at(n: int) -> _Slice:
        stretches = zip(sorted_runs, starts[n].tolist(), past[n + 1].tolist(), strict=True)
        return _Slice(int(edges[n]), highest[n], list(stretches))

    firsts = [*np.flatnonzero(edges << 16 == 0).tolist(), len(edges)]
    partitions = (list(map(slice_at, range(*span))) for span in pairwise(firsts))
    results = list(workspace.map(lambda some: step(s.tally(size) for s in some), partitions))
    for run in sorted_runs:
        run.discard()
    return results


def _sort(keys_in: Callable[[Shard], Ints], store: Store, shard: Shard) -> tuple[KeptKeys, Ints]:
    keys = keys_in(shard)
    keys.sort()
    return store.keep_keys(keys), keys[::_STRIDE].copy()


def _slice_edges(sample: Ints, size: int) -> Ints:
    """Each slice's lowest key. A word's first cut moves back to its start, to open a partition."""
    cuts = np.insert(sample[:: max(1, size // _STRIDE)][1:], 0, 0) >> 32 << 32
    firsts, _ = runs(cuts >> 48)
    cuts[firsts] = cuts[firsts] >> 48 << 48
    return np.unique(cuts)
