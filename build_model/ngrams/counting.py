"""Token ids in; each order's sorted, distinct n-grams with raw and adjusted counts out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from build_model.parallel import parallel_map
from nextword.arrays import Ints, runs
from nextword.followers import NO_WORD
from nextword.tables import ORDER, histories
from nextword.tokenizer import START_ID

_PARTITION_SIZE = 1 << 19  # n-grams: small enough for a partition's arrays to stay in cache


@dataclass(frozen=True)
class Counts:
    """The n-grams of one order in one partition."""

    ngrams: Ints
    # The raw count at the top order and after <s>; otherwise the distinct words seen before.
    adjusted: Ints
    raw: Ints  # a floor for the very commonest, which pruning keeps in any case


def pack_ngrams(history: Ints, words: Ints) -> Ints:
    """Each history and the word after it as one key."""
    fields = np.empty((len(words), ORDER), "<u2")
    fields[:, 0] = words
    for back in range(ORDER - 1):
        fields[:, -1 - back] = history[:, back]
    return fields.view("<u8")[:, 0]


def ngrams_in(ids: Ints) -> Ints:
    """The 4-gram that ends at each token, filled out with `NO_WORD` before a sentence's start."""
    return pack_ngrams(histories(ids[:-1]), ids[1:])[ids[1:] != START_ID]


def shorten(ngrams: Ints) -> Ints:
    """Drop each n-gram's oldest word."""
    return ngrams >> 32 << 16 | ngrams & NO_WORD


def partitions(
    shards: Iterable[Ints], extract: Callable[[Ints], Ints], token_counts: Ints
) -> Iterator[list[Ints]]:
    """The keys that `extract` finds in every shard, grouped by ranges of their highest field."""
    first_words = runs(_partition_of_word(token_counts))[0][1:].astype(np.uint64)

    def cut(ids: Ints) -> list[Ints]:
        keys = extract(ids)
        keys.sort()
        edges = [0, *keys.searchsorted(first_words << 48), len(keys)]
        return [keys[start:end] for start, end in pairwise(edges)]

    for pieces in zip(*parallel_map(cut, shards), strict=True):
        if any(map(len, pieces)):
            yield list(pieces)


def _partition_of_word(token_counts: Ints) -> Ints:
    return np.cumsum(token_counts) // _PARTITION_SIZE


def wide_partitions(numbers: Ints, token_counts: Ints) -> Iterator[Ints]:
    """As `partitions`, for words too many for uint16: where each partition's n-grams end.

    The number 0 is a break, which starts the text and ends no n-gram.
    """
    partition = _partition_of_word(token_counts).astype(np.uint16)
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


def count_keys(pieces: Sequence[Ints]) -> tuple[Ints, Ints]:
    """The distinct keys of a partition, sorted, and how often each occurs."""
    keys = np.concatenate(pieces)
    keys.sort()
    starts, counts = runs(keys)
    return keys[starts], counts.astype(np.uint32)


def count_partition(pieces: Sequence[Ints]) -> list[Counts]:
    """Bigrams, trigrams and 4-grams, in that order."""
    ngrams, raw = count_keys(pieces)
    adjusted = raw
    orders = []
    for order in range(ORDER, 1, -1):
        is_whole = ngrams >> 16 & NO_WORD != NO_WORD
        whole_raw = raw[is_whole]
        orders.append(
            Counts(ngrams[is_whole], whole_raw if order == ORDER else adjusted[is_whole], whole_raw)
        )
        if order > 2:
            ngrams, adjusted, raw = _next_lower(ngrams, raw, ~is_whole)
    return orders[::-1]


def _next_lower(ngrams: Ints, raw: Ints, opens_sentence: Ints) -> tuple[Ints, Ints, Ints]:
    # The raw count rides through the sort in the 16 bits that the oldest word leaves free.
    lower = shorten(ngrams)
    loaded = lower << 16 | np.minimum(raw, NO_WORD)
    loaded.sort()
    starts, distinct_before = runs(loaded >> 16)
    lower_ngrams, adjusted = loaded[starts] >> 16, distinct_before.astype(np.uint32)
    lower_raw = np.add.reduceat(loaded.astype(np.uint16), starts, dtype=np.uint32)
    # Nothing precedes <s>, so n-grams that begin with it keep their raw counts.
    at = lower_ngrams.searchsorted(lower[opens_sentence])
    adjusted[at] = lower_raw[at] = raw[opens_sentence]
    return lower_ngrams, adjusted, lower_raw


def unigram_counts(bigrams: Iterable[Counts], vocabulary_size: int) -> Ints:
    """Each word's adjusted count: how many distinct tokens came before it."""
    words = np.concatenate([counts.ngrams.astype(np.uint16) for counts in bigrams])
    return np.bincount(words, minlength=vocabulary_size)
