"""Count every word of the training text, and find how people usually write it."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from build_model.corpus.shards import Corpus, Shard
from build_model.ngrams.tallies import Tally, count_keys
from nextword.arrays import Ints, runs
from nextword.tokenizer import END, OPENING_QUOTE, START, Tokenizer


@dataclass(frozen=True)
class Census:
    """One row per distinct folded token, control tokens first."""

    keys: list[str]
    spellings: list[str]
    counts: Ints
    row_of_form: Ints


def take_census(corpus: Corpus, tokenizer: Tokenizer) -> Census:
    """Group the forms of a corpus ("the", "The", "THE") and count them."""
    forms = corpus.forms
    is_opener = np.fromiter(map({START, END, OPENING_QUOTE}.__contains__, forms), bool)

    def count(shard: Shard) -> list[Tally]:
        tokens = shard.tokens
        return [count_keys([some]) for some in (tokens, tokens[1:][is_opener[tokens[:-1]]])]

    anywhere, opening = totals = np.zeros((2, len(forms)), np.int64)
    for tallies in corpus.map(count):
        for total, (seen, counts) in zip(totals, tallies, strict=True):
            total[seen] += counts
    keys = pa.array(map(tokenizer.fold, forms), pa.large_string()).dictionary_encode()
    rows = keys.indices.to_numpy()

    # A capital at the start of a sentence says little, so other positions vote first.
    votes = pa.table({"row": rows, "inside": anywhere - opening, "all": anywhere, "form": forms})
    ranked = votes.sort_by(
        [("row", "ascending"), *((c, "descending") for c in votes.column_names[1:])]
    )
    winners, _ = runs(ranked["row"].to_numpy())
    counts = np.bincount(rows, anywhere).astype(np.int64)
    return Census(
        keys.dictionary.to_pylist(), ranked["form"].take(winners).to_pylist(), counts, rows
    )
