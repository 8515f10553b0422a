"""Where a model succeeds and fails: by context length, word frequency and its own confidence."""

from typing import Any

import numpy as np
import pandas as pd

from build_model.corpus.sampling import Questions
from build_model.evaluation.targets import TOP
from nextword.arrays import Floats, Ints
from nextword.tokenizer import START_ID, UNKNOWN_ID
from nextword.vocabulary import Vocabulary

# Each group by its name and its lowest value.
_CONTEXT_LENGTHS = {"0": 0, "1": 1, "2": 2, "3-5": 3, "6-15": 6, "16-40": 16, "over 40": 41}
_FREQUENCY_RANKS = {
    "unknown": 0,
    "1-10": 1,
    "11-100": 11,
    "101-1,000": 101,
    "1,001-10,000": 1001,
    "rarer": 10_001,
}
_SHOWN_EDGES = (0, 0.02, 0.05, 0.1, 0.15, 0.25, 0.35, 0.5, 0.7, 0.9, 1)
_MISSES = 10


def outcomes(asked: Questions, shown: Floats, ranks: Ints) -> pd.DataFrame:
    """A row for each word: where it stood, its rank, and the probabilities that were shown."""
    ids, ends = asked.contexts.passage.ids, asked.contexts.ends
    document = np.flatnonzero(ids == START_ID).searchsorted(ends)
    columns = {
        "words_before": np.arange(len(ends)) - document.searchsorted(document),
        "id": ids[ends],
        "form": asked.shard.tokens[ends],
        "rank": ranks.astype(np.int8),
    }
    return pd.DataFrame(columns | dict(enumerate(shown.T.astype(np.float32))))


def breakdown(words: pd.DataFrame, forms: list[str], vocabulary: Vocabulary) -> dict[str, Any]:
    """The figures, from rows of `outcomes`."""
    is_hit = words["rank"] < TOP
    frequency_rank = vocabulary.is_word.cumsum()
    frequency_rank[UNKNOWN_ID] = 0

    def by(values: Ints, groups: dict[str, int]) -> dict[str, dict[str, float]]:
        named = pd.cut(values, [*groups.values(), np.inf], right=False, labels=list(groups))
        grouped = is_hit.groupby(named, observed=True)
        return {name: {"targets": len(hits), "top5": float(hits.mean())} for name, hits in grouped}

    missed = words["form"][~is_hit].value_counts()
    missed = missed.groupby(lambda form: vocabulary.tokenizer.fold(forms[form])).sum()
    return {
        "sample_words": len(words),
        "by_context_length": by(words["words_before"].to_numpy(), _CONTEXT_LENGTHS),
        "by_word_frequency": by(frequency_rank[words["id"]], _FREQUENCY_RANKS),
        "calibration": _calibration(
            words[list(range(TOP))].to_numpy(float), words["rank"].to_numpy()
        ),
        "commonest_misses": missed.nlargest(_MISSES).to_dict(),
    }


def _calibration(shown: Floats, ranks: Ints) -> list[dict[str, float]]:
    """For each range of probability that was shown: its mean, and the share that came true."""
    came_true = (ranks[:, None] == np.arange(TOP)).astype(float)
    sums = [
        np.histogram(shown, _SHOWN_EDGES, weights=w)[0].tolist() for w in (None, shown, came_true)
    ]
    return [
        {"suggestions": n, "shown": total / n, "came_true": true / n}
        for n, total, true in zip(*sums, strict=True)
        if n
    ]
