"""Words that take a capital after certain others: "United States", "in New", "Guten Morgen"."""

import numpy as np
import pyarrow as pa

from build_model.corpus.encode import Corpus, Shard
from build_model.ngrams.counting import count_keys
from build_model.parallel import parallel_map
from nextword.arrays import Ints, Mask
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
    unusual = parallel_map(lambda shard: after_a_word(shard, is_unusual)[1], corpus.shards)
    uses = np.bincount(id_of_form[np.concatenate(list(unusual))], minlength=len(vocabulary))
    is_examined = (uses > _LEAST_SHARE * vocabulary.counts)[id_of_form]

    def keys_in(shard: Shard) -> Ints:
        first, second = after_a_word(shard, is_examined)
        previous = id_of_form[first].astype(np.int64) << 1 | is_capital[first]
        return (previous << 16 | id_of_form[second]) << 1 | is_capital[second]

    keys, counts = count_keys(list(parallel_map(keys_in, corpus.shards)))
    # A pair's count in lower case, where it has one, sits just before its count with a capital.
    in_lower_case = np.where(np.roll(keys, 1) == keys - 1, np.roll(counts, 1), 0)
    pairs = keys[(keys & 1 == 1) & (counts >= _LEAST_COUNT) & (counts > 2 * in_lower_case)] >> 1
    return pa.table(
        {
            "previous": (pairs >> 17).astype(np.uint16),
            "previous_has_capital": (pairs >> 16 & 1).astype(np.uint8),
            "word": pairs.astype(np.uint16),
        }
    )
