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
    batch = np.cumsum(token_counts) // _PARTITION_SIZE
    first_words = runs(batch)[0][1:].astype(np.uint64)

    def cut(ids: Ints) -> list[Ints]:
        keys = extract(ids)
        keys.sort()
        edges = [0, *keys.searchsorted(first_words << 48), len(keys)]
        return [keys[start:end] for start, end in pairwise(edges)]

    for pieces in zip(*parallel_map(cut, shards), strict=True):
        if any(map(len, pieces)):
            yield list(pieces)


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
