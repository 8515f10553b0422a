"""Token ids in; each order's sorted, distinct n-grams with raw and adjusted counts out."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from build_model.ngrams.discounts import counts_of_counts
from build_model.ngrams.tallies import Tally, add_tallies, count_keys
from build_model.work.store import Kept, Store
from nextword.arrays import Ints, runs
from nextword.followers import NO_WORD
from nextword.tables import ORDER, histories
from nextword.tokenizer import START_ID


class Counts(NamedTuple):
    """Some consecutive n-grams of one order."""

    ngrams: Ints
    # The raw count at the top order and after <s>; otherwise the distinct words seen before.
    adjusted: Ints
    raw: Ints  # a floor for the very commonest, which pruning keeps in any case


class Counted(NamedTuple):
    """One partition, and its part of the statistics that the whole corpus shares."""

    orders: list[list[Kept[Counts]]]  # its bigrams whole, then trigrams and 4-grams by slice
    counts_of_counts: Ints  # for each of those orders
    repeated: int  # n-grams seen more than once
    unigrams: Tally  # how many of its bigrams end in each word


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


def count_partition(store: Store, slices: Iterable[Tally]) -> Counted:
    """A slice has all of a trigram's or 4-gram's counts, but only a part of a bigram's."""
    bigrams: tuple[Ints, ...] = ()
    trigrams, fourgrams = [], []
    t = np.zeros((ORDER - 1, 5), np.int64)
    repeated = 0

    def keep(order: int, counts: Counts) -> Kept[Counts]:
        nonlocal repeated
        t[order - 2] += counts_of_counts(counts.adjusted)
        repeated += int(np.count_nonzero(counts.raw > 1))
        return store.keep(counts)

    for tally in slices:
        four, three, two = _count_orders(*tally)
        fourgrams.append(keep(4, four))
        trigrams.append(keep(3, three))
        bigrams = add_tallies(bigrams, two) if bigrams else two
    whole = Counts(*bigrams)
    orders = [[keep(2, whole)], trigrams, fourgrams]
    return Counted(orders, t, repeated, count_keys([whole.ngrams.astype(np.uint16)]))


def _count_orders(ngrams: Ints, raw: Ints) -> Iterator[Counts]:
    """4-grams, trigrams and bigrams, in that order."""
    adjusted = raw
    for order in range(ORDER, 1, -1):
        is_whole = ngrams >> 16 & NO_WORD != NO_WORD
        whole_raw = raw[is_whole]
        yield Counts(
            ngrams[is_whole], whole_raw if order == ORDER else adjusted[is_whole], whole_raw
        )
        if order > 2:
            ngrams, adjusted, raw = _next_lower(ngrams, raw, ~is_whole)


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


def unigram_counts(partitions: Iterable[Counted], vocabulary_size: int) -> Ints:
    """Each word's adjusted count: how many distinct tokens came before it."""
    adjusted = np.zeros(vocabulary_size, np.int64)
    for words, counts in (partition.unigrams for partition in partitions):
        adjusted[words] += counts
    return adjusted
