"""Which words follow which contexts, how often: the structure behind every table of counts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow as pa

from nextword.arrays import Ints, as_numpy, offsets_of
from nextword.errors import NextwordError

NO_WORD = 2**16 - 1
_LOWEST_AND_HIGHEST = np.array([0, NO_WORD])
_SCAN_STEP = 1 << 15
_KEY_COLUMNS = ("kind", "last", "second_last", "third_last")


def context_keys(kind: Ints | int, history: Ints) -> Ints:
    """One int64 for a kind of context and its three ids, latest first, `NO_WORD` where unused."""
    fields = np.empty((*history.shape[:-1], 4), "<u2")
    fields[..., 3] = kind
    fields[..., 2::-1] = history
    return fields.view("<i8")[..., 0]


def key_fields(keys: Ints) -> Ints:
    """The four uint16 fields of each key, highest first."""
    return np.ascontiguousarray(keys).view("<u2").reshape(-1, 4)[:, ::-1]


@dataclass(frozen=True)
class Block:
    """Consecutive contexts in key order. Each has `lengths` followers, the likeliest first."""

    contexts: Ints
    pruned: Ints  # the summed count of the followers that were left out
    lengths: Ints
    words: Ints
    counts: Ints

    def to_arrow(self) -> pa.Table:
        """A row for each context."""
        offsets = pa.array(offsets_of(self.lengths), pa.int32())
        columns = dict(zip(_KEY_COLUMNS, key_fields(self.contexts).T, strict=True))
        return pa.table(
            columns
            | {
                "pruned": pa.array(self.pruned, pa.uint32()),
                "words": pa.ListArray.from_arrays(offsets, pa.array(self.words, pa.uint16())),
                "counts": pa.ListArray.from_arrays(offsets, pa.array(self.counts, pa.uint32())),
            }
        )

    @classmethod
    def from_arrow(cls, rows: pa.RecordBatch) -> "Block":
        """The reverse of `to_arrow`."""
        kind, *history = (as_numpy(rows[name]) for name in _KEY_COLUMNS)
        return cls(
            context_keys(kind, np.stack(history, axis=1)),
            as_numpy(rows["pruned"]),
            np.diff(as_numpy(rows["words"].offsets)),
            as_numpy(rows["words"].values),
            as_numpy(rows["counts"].values),
        )


@dataclass(frozen=True)
class Blocks:
    """Blocks that may still be on disk, and their total size, so that arrays are made just once."""

    blocks: Iterable[Block]
    contexts: int
    entries: int

    @classmethod
    def of(cls, blocks: list[Block]) -> "Blocks":
        """Blocks that are in memory."""
        return cls(blocks, sum(len(b.contexts) for b in blocks), sum(len(b.words) for b in blocks))


class Followers:
    """Counts by context and word, for whole arrays of questions at once.

    A context is known by its row. One extra last row, with no followers, stands for all the rest.
    """

    def __init__(self, source: Blocks) -> None:
        self.contexts = np.full(source.contexts + 1, np.iinfo(np.int64).max)
        self.totals = np.zeros(source.contexts + 1, np.float32)
        self._ranked = np.full(source.entries + 1, NO_WORD, np.uint16)
        # An entry is row, word and count in one sorted uint64, so one search finds a count.
        self._count_bits = min(32, 48 - (source.contexts + 1).bit_length())
        self._entries = np.full(source.entries + 1, np.iinfo(np.uint64).max, np.uint64)
        row = entry = 0
        for block in source.blocks:
            rows, entries = slice(row, row + len(block.contexts)), entry + len(block.words)
            if block.counts.max(initial=0) >= 1 << self._count_bits:
                raise NextwordError("These tables are too large to index. Lower --max-size.")
            starts = offsets_of(block.lengths)[:-1]
            self.contexts[rows] = block.contexts
            self.totals[rows] = np.add.reduceat(block.counts, starts) + block.pruned
            self._ranked[entry:entries] = block.words
            owners = np.repeat(np.arange(rows.start, rows.stop), block.lengths)
            keys = self._entry_keys(owners, block.words) | block.counts.astype(np.uint64)
            self._entries[entry:entries] = np.sort(keys)
            row, entry = rows.stop, entries

    def rows(self, keys: Ints) -> Ints:
        """The row of each context."""
        rows = self.contexts.searchsorted(keys)
        return np.where(self.contexts[rows] == keys, rows, len(self.contexts) - 1)

    def counts(self, rows: Ints, words: Ints) -> Ints:
        """How often each word followed each context, or 0. The arguments broadcast."""
        keys = self._entry_keys(rows, words)
        rest = self._entries[self._entries.searchsorted(keys)] ^ keys
        rest[rest >= 1 << self._count_bits] = 0
        return rest.view(np.int64)

    def first(self, rows: Ints, k: int) -> Ints:
        """Each context's first `k` followers on a new last axis, padded with `NO_WORD`."""
        span = self._entries.searchsorted(self._entry_keys(rows[..., None], _LOWEST_AND_HIGHEST))
        at = span[..., :1] + np.arange(k)
        return self._ranked[np.where(at < span[..., 1:], at, -1)]

    def scan(self) -> Iterator[tuple[Ints, Ints, Ints]]:
        """The row, word and count of every entry, some whole contexts at a time."""
        row_bits = 16 + self._count_bits
        edges = self._entries.searchsorted(self._entries[:-1:_SCAN_STEP] >> row_bits << row_bits)
        for start, end in pairwise(sorted({*edges.tolist(), len(self._entries) - 1})):
            entries = self._entries[start:end]
            pairs = (entries >> self._count_bits).view(np.int64)
            counts = (entries & ((1 << self._count_bits) - 1)).view(np.int64)
            yield pairs >> 16, pairs & NO_WORD, counts

    def _entry_keys(self, rows: Ints, words: Ints) -> Ints:
        return ((rows << 16 | words) << self._count_bits).view(np.uint64)
