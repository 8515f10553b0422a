"""Word classes from the company that words keep (after Brown et al. 1992, by exchange)."""

from itertools import chain

import numpy as np

from build_model.corpus.shards import Corpus, Shard
from build_model.ngrams.partitions import map_partitions
from build_model.work.threads import parallel_map
from nextword.arrays import Floats, Ints
from nextword.followers import NO_WORD

_MOST_CLASSES = 400
_TOKENS = 100_000_000  # are enough to learn from, and their distinct pairs fit in memory
# How many of the commonest words move in each round. Rare words only follow, so they come last.
_ROUNDS = (1000, 2000, 4000, 4000, 8000, 8000, 8000, 8000, 16000, 16000, 16000, NO_WORD)


def learn_classes(corpus: Corpus, id_of_form: Ints, size: int) -> Ints:
    """A class for each of `size` ids, to make the text likely under P(class | previous class).

    The commonest words each found a class. Then every word moves, round after round, to the class c
    whose neighbours best explain its own. With N counting pairs of classes, it maximises
        Σ over classes d of  after(w, d) log N(c, d) / N(c)  +  before(w, d) log N(d, c) / N(c)
    """

    def pairs_in(shard: Shard) -> Ints:
        ids = id_of_form[shard.tokens]
        return ids[:-1].astype(np.uint64) << 48 | ids[1:]

    counted = chain(*map_partitions(corpus.sample(_TOKENS), pairs_in, list))
    pairs, counts = (np.concatenate(parts) for parts in zip(*counted, strict=True))
    first, second = (pairs >> 48).astype(np.int32), (pairs & NO_WORD).astype(np.int32)
    n = min(_MOST_CLASSES, size, 3 + int(2 * size**0.5))
    classes, placed = np.arange(size, dtype=np.int32).clip(max=n - 1), n

    def neighbours(words: Ints, others: Ints, moving: int) -> Floats:
        known = np.flatnonzero((words < moving) & (others < placed))
        cells = words[known] * n + classes[others[known]]
        return np.bincount(cells, counts[known], moving * n).astype(np.float32).reshape(moving, n)

    for most in _ROUNDS:
        moving = min(most, size)
        after, before = parallel_map(
            lambda sides: neighbours(*sides), [(first, second, moving), (second, first, moving)]
        )
        members = classes[:placed] == np.arange(n)[:, None]
        together = members.astype(np.float32) @ after[:placed] + 0.1
        scores = after @ np.log(together / together.sum(axis=1, keepdims=True)).T
        scores += before @ np.log(together / together.sum(axis=0, keepdims=True))
        classes[:moving], placed = scores.argmax(axis=1), moving
    return classes.astype(np.uint16)
