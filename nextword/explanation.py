"""Why a word was suggested."""

from typing import NamedTuple

import numpy as np

from nextword.arrays import Ints
from nextword.model import Model
from nextword.outlook import Outlook
from nextword.signals import SIGNALS
from nextword.signals.base import pooled


class Explanation(NamedTuple):
    """What went into one suggestion's probability."""

    word: str
    probability: float
    orders: list[float]  # what unigrams up to 4-grams each gave to the tables' probability
    signals: dict[str, float]  # by what factor hearing each signal changed the probability


def explain(model: Model, outlook: Outlook, words: Ints, written: list[str]) -> list[Explanation]:
    """An explanation for each word."""
    tables, asked = model.tables, words[None].astype(np.int64)
    rows = tables.rows(outlook.contexts.history)
    p = tables.by_order(rows, pooled(asked))[1][0]
    # What orders 1 to n give together is p at order n, times the back-off weights above it.
    above = np.cumprod([1, *tables.backoffs[rows[0, :0:-1]]])[::-1]
    orders = np.diff(p * above[:, None], axis=0, prepend=0).clip(min=0)

    general = outlook.general.probabilities(asked)[0]
    final, factors = general, {}
    if model.mixture and outlook.mixed:
        for name in list(model.mixture.signals)[1:]:
            factors[SIGNALS[name]] = general / outlook.mixed.without(name).probabilities(asked)[0]
    if outlook.forecast is not outlook.general:
        final = outlook.forecast.probabilities(asked)[0]
        factors["your writing"] = final / general
    return [
        Explanation(
            word,
            float(final[n]),
            orders[:, n].tolist(),
            {k: float(f[n]) for k, f in factors.items()},
        )
        for n, word in enumerate(written)
    ]
