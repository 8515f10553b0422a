"""Tallies by document in; shares, their intervals and perplexity out."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from build_model.evaluation.targets import RANKS
from nextword.arrays import Floats

_Z = 1.96  # for 95%


def summarize(documents: Mapping[str, Floats]) -> dict[str, Any]:
    """The figures for some documents, which must have at least one target."""
    words = documents["targets"]
    figures: dict[str, Any] = {"documents": len(words), "targets": int(words.sum())}
    for k in RANKS:
        hits = documents[f"top{k}"]
        figures[f"top{k}"] = float(hits.sum() / words.sum())
        figures[f"top{k}_interval"] = interval(hits, words)
    if "log_p" in documents:
        figures["perplexity"] = float(np.exp(-documents["log_p"].sum() / documents["tokens"].sum()))
        figures["unknown_rate"] = float(documents["unknown"].sum() / words.sum())
    return figures


def interval(hits: Floats, words: Floats) -> list[float]:
    """Wilson's 95% interval, widened because the words of a document succeed or fail together.

    With h and n the hits and words of a document, the share p = Σh / Σn has variance
    Σ(h - pn)² / (Σn)². The effective number of words is the one that would give that variance.
    """
    p = hits.sum() / words.sum()
    variance = ((hits - p * words) ** 2).sum() / words.sum() ** 2
    n = min(words.sum(), p * (1 - p) / variance) if variance else words.sum()
    centre, spread = p + _Z**2 / (2 * n), _Z * np.sqrt(p * (1 - p) / n + _Z**2 / (4 * n**2))
    return [float(np.clip((centre + side * spread) / (1 + _Z**2 / n), 0, 1)) for side in (-1, 1)]
