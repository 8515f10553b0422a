"""Words that take a capital only inside a name or a phrase: "United States", "Guten Morgen"."""

import numpy as np
import pyarrow as pa

from build_model.corpus.encode import Corpus, Shard
from build_model.ngrams.counting import count_keys
from build_model.parallel import parallel_map
from nextword.arrays import Ints
from nextword.vocabulary import Vocabulary

_LEAST_COUNT = 2


def find_capitals(corpus: Corpus, vocabulary: Vocabulary, id_of_form: Ints) -> pa.Table:
    """Pairs whose second word, usually lower-case, mostly has a capital when the first has one."""
    is_capital = np.array([form.istitle() for form in corpus.forms])
    is_capital &= vocabulary.can_suggest[id_of_form]
    is_usually_lower = vocabulary.can_suggest & list(map(str.islower, vocabulary.spellings))

    def pairs_in(shard: Shard) -> Ints:
        at = np.flatnonzero(is_capital[shard.tokens])
        first, second = shard.tokens[at], shard.tokens[at + 1]
        pairs = id_of_form[first].astype(np.int64) << 16 | id_of_form[second]
        return (pairs << 1 | is_capital[second])[is_usually_lower[id_of_form[second]]]

    keys, counts = count_keys(list(parallel_map(pairs_in, corpus.shards)))
    # A pair's count in lower case, where it has one, sits just before its count with a capital.
    in_lower_case = np.where(np.roll(keys, 1) == keys - 1, np.roll(counts, 1), 0)
    pairs = keys[(keys & 1 == 1) & (counts >= _LEAST_COUNT) & (counts > 2 * in_lower_case)] >> 1
    return pa.table({"previous": (pairs >> 16).astype(np.uint16), "word": pairs.astype(np.uint16)})
