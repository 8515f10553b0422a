"""What counts as a target and a hit, and the tally of each document's results."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from build_model.corpus.shards import Corpus, Shard
from nextword.arrays import Floats, Ints, Mask
from nextword.tokenizer import START_ID, UNKNOWN_ID
from nextword.vocabulary import Vocabulary

RANKS = (1, 3, 5)
TOP = max(RANKS)
_NEVER = -1


@dataclass(frozen=True)
class Targets:
    """For each form in a corpus: how the model reads it, and which suggestion would be a hit."""

    ids: Ints
    is_target: Mask
    # Uncorrected, so that "don't" is no hit for "dont".
    as_written: Ints

    @classmethod
    def of(cls, corpus: Corpus, vocabulary: Vocabulary) -> "Targets":
        """Every word is a target: the rare, the misspelt and the profane too."""
        forms, tokenizer = corpus.forms, vocabulary.tokenizer
        written = [vocabulary.id_of_word.get(tokenizer.fold(form), _NEVER) for form in forms]
        return cls(vocabulary.ids(forms), corpus.is_word(tokenizer), np.array(written, np.int32))


def ranks_in(suggestions: Ints, wanted: Ints) -> Ints:
    """The place of each wanted word among its suggestions, from 0, or `TOP` for a miss."""
    hits = suggestions == wanted[:, None]
    return np.where(hits.any(axis=1), hits.argmax(axis=1), TOP)


def tally(
    shard: Shard, targets: Targets, ranks: Ints, probabilities: Floats | None
) -> pd.DataFrame:
    """A row for each document, from the rank and the probability of each token."""
    is_target = targets.is_target[shard.tokens]
    by_token: dict[str, Mask | Floats] = {
        "targets": is_target,
        "unknown": is_target & (targets.ids[shard.tokens] == UNKNOWN_ID),
        **{f"top{k}": is_target & (ranks < k) for k in RANKS},
    }
    if probabilities is not None:
        is_predicted = shard.tokens != START_ID
        by_token |= {
            "tokens": is_predicted,
            "log_p": np.log(np.where(is_predicted, probabilities, 1)),
        }
    starts = np.flatnonzero(shard.tokens == START_ID)
    sums = {name: np.add.reduceat(values, starts, dtype=float) for name, values in by_token.items()}
    return pd.DataFrame(sums | {"source": shard.sources})
