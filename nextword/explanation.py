"""Why a word was suggested."""

from typing import NamedTuple

import numpy as np

from nextword.arrays import Ints
from nextword.followers import NO_WORD
from nextword.model import Model
from nextword.outlook import Outlook
from nextword.signals import SIGNALS
from nextword.signals.base import pooled


class Explanation(NamedTuple):
    """What went into one suggestion's probability."""

    word: str
    probability: float
    orders: list[float]  # what unigrams up to 4-grams each gave to the tables' probability
    # By what factor each signal changed the probability; None for a word that only it knows.
    signals: dict[str, float | None]


def explain(model: Model, outlook: Outlook, words: Ints, written: list[str]) -> list[Explanation]:
    """An explanation for each word."""
    tables, asked = model.tables, words[None].astype(np.int64)
    rows = tables.rows(outlook.contexts.history)
    p = tables.by_order(rows, pooled(asked))[1][0]
    # What orders 1 to n give together is p at order n, times the back-off weights above it.
    above = np.cumprod([1, *tables.backoffs[rows[0, :0:-1]]])[::-1]
    orders = np.diff(p * above[:, None], axis=0, prepend=0).clip(min=0)
    orders *= words < NO_WORD

    # For each signal, the probabilities with it and without it.
    general = outlook.general.probabilities(asked)[0]
    final, compared = general, {}
    if model.mixture and outlook.mixed:
        for name in list(model.mixture.signals)[1:]:
            without = outlook.mixed.without(name).probabilities(asked)[0]
            compared[SIGNALS[name]] = general, without * ((words < NO_WORD) | (name != "typed"))
    if outlook.forecast is not outlook.general:
        final = outlook.forecast.probabilities(asked)[0]
        compared["your writing"] = final, general * (words < NO_WORD)

    def factors(n: int) -> dict[str, float | None]:
        return {name: float(a[n] / b[n]) if b[n] else None for name, (a, b) in compared.items()}

    return [
        Explanation(word, float(final[n]), orders[:, n].tolist(), factors(n))
        for n, word in enumerate(written)
    ]
