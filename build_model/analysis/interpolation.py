"""The classical interpolated model (Jelinek and Mercer 1980), with weights by EM.

    p(w | h) = λ0 / V + Σ over orders n of λn f(w | the last n - 1 words)

f is the relative frequency in the training part, or 1 / V after a history that it never had.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from build_model.analysis.ngrams import Unseen
from build_model.analysis.text import HELD_OUT, TEST
from build_model.analysis.words import share
from build_model.work.threads import parallel_map
from nextword.arrays import Floats, Ints

_RAISES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)  # of the way to 1
_CUTS = tuple(tenths / 10 for tenths in range(10, 0, -1))
SWEEP_STEPS = (
    *(f"cut by {c:.0%}" for c in _CUTS),
    "as fitted",
    *(f"{r:.0%} toward 1" for r in _RAISES),
)
_MOST_ROUNDS, _SETTLED = 500, 1e-6
_LEAST_UNIFORM = 1e-6  # keeps an unseen word finite when the held-out part happened to have none


def fit_weights(estimates: Floats) -> Floats:
    """EM for (estimators, words): λn ← the mean over words of λn fn / Σ λ f."""
    weights = np.full(len(estimates), 1 / len(estimates))
    for _ in range(_MOST_ROUNDS):
        weights, before = (
            weights * (estimates @ (1 / (weights @ estimates))) / estimates.shape[1],
            weights,
        )
        if np.abs(weights - before).max() < _SETTLED:
            break
    weights[0] = max(weights[0], _LEAST_UNIFORM)
    return weights / weights.sum()


def interpolation_figures(training: Ints, unseen: Sequence[Unseen]) -> dict[str, Any]:
    """`training` has the word counts. Figures are None if a part of the split has no words."""
    sizes = [sum(int((some.parts == part).sum()) for some in unseen) for part in (HELD_OUT, TEST)]
    if not (training.any() and all(sizes)):
        return {"cross_entropy": None, "interpolation": None}
    uniform, unigrams = (
        1 / np.count_nonzero(training),
        (training / training.sum()).astype(np.float32),
    )

    def frequencies(some: Unseen, part: int) -> Floats:
        chosen = some.parts == part
        return np.vstack([unigrams[some.words[chosen]], some.frequencies.compress(chosen, axis=1)])

    def with_uniform(found: Floats) -> Floats:
        found = np.where(np.isnan(found), np.float32(uniform), found)
        return np.vstack([np.full_like(found[0], uniform), found])

    held_out = np.hstack([with_uniform(frequencies(some, HELD_OUT)) for some in unseen])
    weights = fit_weights(held_out.astype(float))
    top = weights[-1]
    tops = np.array(
        [*(top * (1 - cut) for cut in _CUTS), top, *(top + (1 - top) * r for r in _RAISES)]
    )
    # The other weights are scaled to keep the sum at one.
    swept = np.column_stack([np.outer(1 - tops, weights[:-1] / weights[:-1].sum()), tops])

    def tally(some: Unseen) -> Floats:
        found = frequencies(some, TEST)
        estimates = with_uniform(found)
        bits = [-np.log2(row @ estimates).sum(dtype=float) for row in swept.astype(np.float32)]
        by_order = (found > 0).sum(axis=1), np.nansum(found, axis=1), (~np.isnan(found)).sum(axis=1)
        return np.concatenate([bits, *by_order])

    bits, by_order = np.split(np.sum(list(parallel_map(tally, unseen)), axis=0), [len(tops)])
    covered, frequency, known = by_order.reshape(3, -1)
    entropies = (bits / sizes[1]).tolist()
    model = {
        "weights": weights.tolist(),
        "coverage": (covered / sizes[1]).tolist(),
        "reliability": list(map(share, frequency, known)),
        "sweep": {"top_weight": tops.tolist(), "cross_entropy": entropies},
    }
    return {"cross_entropy": entropies[len(_CUTS)], "interpolation": model}
