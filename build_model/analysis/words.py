"""What the counts of single words say."""

from typing import Any

import numpy as np
import pyarrow.compute as pc

from build_model.analysis.text import BREAK, HELD_OUT, TRAINING, Text
from nextword.arrays import Ints

COMMONEST = 10
_CURVE_POINTS = 60
_AT_ONCE = 1 << 22


def count_words(text: Text) -> Ints:
    """Each word's count in each part of the split: (3, words)."""
    size = len(text.words)
    counts = np.zeros(3 * size, np.int64)
    for at in range(0, len(text.numbers), _AT_ONCE):
        some = slice(at, at + _AT_ONCE)
        counts += np.bincount(
            text.parts[some] * np.int64(size) + text.numbers[some], minlength=3 * size
        )
    counts[BREAK::size] = 0
    return counts.reshape(3, size)


def word_figures(text: Text, by_part: Ints) -> dict[str, Any]:
    """Sizes, the commonest words, coverage, unseen words, and H = -Σ p(w) log2 p(w)."""
    ranked = np.argsort(-by_part.sum(axis=0), kind="stable")[
        : np.count_nonzero(by_part.any(axis=0))
    ]
    counts, words = by_part.sum(axis=0)[ranked], text.words.take(ranked)
    tokens = int(counts.sum())
    covered = counts.cumsum() / tokens
    characters = int(pc.utf8_length(words).to_numpy() @ counts)
    entropy = float((counts / tokens) @ np.log2(tokens / counts))
    ranks = np.unique(np.geomspace(1, len(counts), _CURVE_POINTS).round().astype(int))
    training, held_out = by_part[TRAINING], by_part[HELD_OUT]
    return {
        "documents": text.documents,
        "tokens": tokens,
        "types": len(counts),
        "characters": characters,
        "distinct_characters": len(set("".join(words.to_pylist()))),
        "word_length": characters / tokens,
        "words_seen_once": int((counts == 1).sum()),
        "commonest_words": dict(
            zip(words[:COMMONEST].to_pylist(), counts[:COMMONEST].tolist(), strict=True)
        ),
        "commonest_words_share": float(covered[:COMMONEST][-1]),
        "words_to_cover": {
            str(p): int(covered.searchsorted(p / 100 - 1e-12)) + 1 for p in (50, 90, 99)
        },
        # Good-Turing: new words will be as common as those seen just once have been, N1 / N.
        "unseen_good_turing": share((training == 1).sum(), training.sum()),
        "unseen_held_out": share(held_out[training == 0].sum(), held_out.sum()),
        "unigram_entropy": entropy,
        "unigram_perplexity": 2**entropy,
        "curve": {
            "rank": ranks.tolist(),
            "count": counts[ranks - 1].tolist(),
            "covered": covered[ranks - 1].tolist(),
        },
    }


def share(part: float, whole: float) -> float | None:
    """A fraction, or None where there is nothing to take it of."""
    return float(part / whole) if whole else None
