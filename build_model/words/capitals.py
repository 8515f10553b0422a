"""Words that take a capital after certain others: "United States", "in New", "Guten Morgen"."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from build_model.corpus.shards import Corpus, Shard
from build_model.ngrams.partitions import map_partitions
from build_model.ngrams.tallies import Tally
from nextword.arrays import Ints, Mask
from nextword.followers import key_fields
from nextword.vocabulary import Vocabulary

_LEAST_COUNT = 2
_LEAST_SHARE = 0.08  # of a word's uses that have a capital inside a sentence, for it to be examined


def find_capitals(corpus: Corpus, vocabulary: Vocabulary, id_of_form: Ints) -> pa.Table:
    """Pairs of words, sorted, whose second is usually lower-case but in this pair mostly is not."""
    is_capital = np.array([form.istitle() for form in corpus.forms])
    is_word = vocabulary.can_suggest[id_of_form]
    is_usually_lower = vocabulary.can_suggest & list(map(str.islower, vocabulary.spellings))

    def after_a_word(shard: Shard, is_wanted: Mask) -> tuple[Ints, Ints]:
        at = np.flatnonzero(is_wanted.take(shard.tokens))
        at = at[is_word[shard.tokens[at - 1]]]
        return shard.tokens[at - 1], shard.tokens[at]

    is_unusual = is_capital & is_usually_lower[id_of_form]
    uses = np.zeros(len(vocabulary), np.int64)
    for unusual in corpus.map(lambda shard: id_of_form[after_a_word(shard, is_unusual)[1]]):
        uses += np.bincount(unusual, minlength=len(uses))
    is_examined = (uses > _LEAST_SHARE * vocabulary.counts)[id_of_form]
    id_and_case = id_of_form.astype(np.uint64) << 16 | is_capital

    def keys_in(shard: Shard) -> Ints:
        first, second = after_a_word(shard, is_examined)
        return id_and_case[first] << 32 | id_and_case[second]

    pairs = key_fields(np.concatenate(map_partitions(corpus, keys_in, _mostly_capital)))
    previous, has_capital, word, _ = pairs.T
    return pa.table(
        {"previous": previous, "previous_has_capital": has_capital.astype(np.uint8), "word": word}
    )


def _mostly_capital(slices: Iterable[Tally]) -> Ints:
    found = []
    for keys, counts in slices:
        # A pair's count in lower case, where it has one, sits just before its count with a capital.
        in_lower_case = np.where(np.roll(keys, 1) == keys - 1, np.roll(counts, 1), 0)
        found.append(
            keys[(keys & 1 == 1) & (counts >= _LEAST_COUNT) & (counts > 2 * in_lower_case)]
        )
    return np.concatenate(found)
