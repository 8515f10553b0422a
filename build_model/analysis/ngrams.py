"""One pass over a text's n-grams: their numbers, entropy and held-out relative frequencies."""

from collections import Counter
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from build_model.analysis.keys import wide_ngrams, wide_partitions
from build_model.analysis.text import BREAK, TRAINING, Text
from build_model.analysis.words import COMMONEST
from build_model.ngrams.tallies import count_keys, counts_in
from build_model.work.threads import parallel_map
from nextword.arrays import Floats, Ints, runs


@dataclass(frozen=True)
class Unseen:
    """Words outside the training part. Row n of each array is about n + 2-grams."""

    parts: Ints
    words: Ints
    frequencies: Floats  # c(hw) / c(h) in the training part; NaN where h was never seen


@dataclass(frozen=True)
class _Tally:
    distinct: int
    repeated: int
    total: int
    bits: float
    commonest: dict[tuple[int, ...], int]


def conditional_bits(keys: Ints, counts: Ints) -> float:
    """Σ c(hw) log2 c(h) / c(hw), which is H(w | h) times the number of n-grams."""
    starts, _ = runs(keys >> 32)
    totals = np.add.reduceat(counts, starts, dtype=float)
    return float(totals @ np.log2(totals) - counts @ np.log2(counts, dtype=float))


def ngram_figures(text: Text, counts: Ints, order: int) -> tuple[dict[str, Any], list[Unseen]]:
    """Figures for the orders from 2 up, and what the interpolated model needs."""
    parts = wide_partitions(text.numbers, counts)
    tallies, unseen = zip(*parallel_map(partial(_examine, text, order), parts), strict=True)
    ngrams = {}
    for n, same_order in enumerate(zip(*tallies, strict=True), 2):
        found = Counter({ids: c for tally in same_order for ids, c in tally.commonest.items()})
        ngrams[str(n)] = {
            "distinct": sum(tally.distinct for tally in same_order),
            "repeated": sum(tally.repeated for tally in same_order),
            "commonest": {
                " ".join(text.words.take(list(ids)).to_pylist()): count
                for ids, count in found.most_common(COMMONEST)
            },
        }
    pairs = sum(orders[0].total for orders in tallies)
    entropy = max(0.0, sum(orders[0].bits for orders in tallies) / max(pairs, 1))
    figures = {"conditional_entropy": entropy, "conditional_perplexity": 2**entropy}
    return figures | {"ngrams": ngrams}, list(unseen)


def _examine(text: Text, order: int, positions: Ints) -> tuple[list[_Tally], Unseen]:
    positions, history, keys_by_order = wide_ngrams(text.numbers, positions, order)
    parts = text.parts[positions]
    is_training = parts == TRAINING
    asked = np.flatnonzero(~is_training)
    tallies, frequencies = [], np.empty((order - 1, len(asked)), np.float32)
    for row, keys in enumerate(keys_by_order):
        # The model may look back to a break, but an n-gram proper is all words.
        whole, counts = count_keys([keys[history[row] != BREAK]])
        top = np.flatnonzero(counts >= np.sort(counts)[-COMMONEST:][:1])
        top = top[np.argsort(~counts[top], kind="stable")[:COMMONEST]]
        contexts = keys >> 32
        examples = contexts.searchsorted(whole[top] >> 32)
        ids = np.column_stack([*history[row::-1][:, examples], whole[top] & 0xFFFF_FFFF]).tolist()
        commonest = dict(zip(map(tuple, ids), counts[top].tolist(), strict=True))
        bits = conditional_bits(whole, counts) if row == 0 else 0
        repeated = int(np.count_nonzero(counts > 1))
        tallies.append(_Tally(len(whole), repeated, int(counts.sum()), bits, commonest))

        seen = counts_in(count_keys([keys[is_training]]), keys[asked])
        totals = np.bincount(contexts, is_training)[contexts[asked]]
        frequencies[row] = seen / np.where(totals, totals, np.nan)
    return tallies, Unseen(parts[asked], text.numbers[positions[asked]], frequencies)
