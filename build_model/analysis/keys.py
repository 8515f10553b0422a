"""N-grams as integer keys, for a text whose words are not pooled and so do not fit in uint16."""

from collections.abc import Iterator

import numpy as np

from build_model.work.threads import parallel_map
from nextword.arrays import Ints

_PARTITION_SIZE = 1 << 19  # n-grams: small enough for a partition's arrays to stay in cache


def wide_partitions(numbers: Ints, token_counts: Ints) -> Iterator[Ints]:
    """Where the n-grams of each partition end. A partition is a range of latest context words.

    The number 0 is a break, which starts the text and ends no n-gram.
    """
    partition = (np.cumsum(token_counts) // _PARTITION_SIZE).astype(np.uint16)
    step = 8 * _PARTITION_SIZE

    def cut(start: int) -> list[Ints]:
        ends = start + np.flatnonzero(numbers[start : start + step])
        keys = partition[numbers[ends - 1]]
        ends = ends.astype(np.min_scalar_type(-len(numbers)))[keys.argsort(kind="stable")]
        return np.split(ends, np.bincount(keys, minlength=partition[-1] + 1).cumsum()[:-1])

    for pieces in zip(*parallel_map(cut, range(0, len(numbers), step)), strict=True):
        if any(map(len, pieces)):
            yield np.concatenate(pieces, dtype=np.int64)


def wide_ngrams(numbers: Ints, ends: Ints, order: int) -> tuple[Ints, Ints, list[Ints]]:
    """Keys for `count_keys`, for each order from 2: a context's rank, then 32 bits of word.

    Also gives `ends` and their histories, latest word first, sorted as the keys' contexts are.
    """
    history = np.zeros((order - 1, len(ends)), numbers.dtype)
    packed = np.zeros(len(ends), np.int64)
    for back in range(order - 1):
        history[back] = numbers.take(ends - 1 - back, mode="clip") * (
            history[back - 1] != 0 if back else 1
        )
        size = int(history[back].max()) + 1
        if int(packed.max() + 1) * size >= 1 << 63:
            packed = np.unique(packed, return_inverse=True)[1]
        packed = packed * size + history[back]
    by_context = packed.argsort()
    ends, history, words = (
        ends[by_context],
        history.take(by_context, axis=1),
        numbers[ends][by_context],
    )
    is_new, keys = np.zeros(len(ends), bool), []
    for earlier in history:
        is_new[1:] |= earlier[1:] != earlier[:-1]
        keys.append(is_new.cumsum() << 32 | words)
    return ends, history, keys
