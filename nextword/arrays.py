"""Array types, and the few operations on runs of rows that numpy lacks."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]


def offsets_of(lengths: Ints) -> Ints:
    """Where each run starts, then where the last one ends: [2, 3] gives [0, 2, 5]."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """Ranges laid end to end: starts [5, 20] and lengths [2, 3] give [5, 6, 20, 21, 22]."""
    offsets = offsets_of(lengths)
    return np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])


def runs(ordered: Ints) -> tuple[Ints, Ints]:
    """The start and length of each run of equal values."""
    changes = np.ones(len(ordered) + 1, bool)
    np.not_equal(ordered[1:], ordered[:-1], out=changes[1:-1])
    edges = np.flatnonzero(changes)
    return edges[:-1], np.diff(edges)


def best_in_rows(items: Ints, scores: NDArray[Any], k: int) -> tuple[Ints, NDArray[Any]]:
    """The `k` items that score highest in each row, and their scores. Ties keep their order."""
    at = np.arange(len(items))[:, None], (-scores).argsort(kind="stable")[:, :k]
    return items[at], scores[at]


def as_numpy(values: pa.Array | pa.ChunkedArray) -> NDArray[Any]:
    """A numeric column. Arrow's own `to_numpy` would import pandas, 40 MB, into the app."""
    if isinstance(values, pa.ChunkedArray):
        values = values.combine_chunks()
    return np.from_dlpack(values)
