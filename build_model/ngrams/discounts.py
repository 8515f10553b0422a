"""Modified Kneser-Ney discounts (Chen and Goodman 1998), as KenLM's lmplz estimates them."""

import numpy as np

from nextword.arrays import Ints

Discounts = tuple[float, float, float]
FALLBACK: Discounts = (0.5, 1.0, 1.5)


def counts_of_counts(adjusted: Ints) -> Ints:
    """t[k], the number of n-grams whose adjusted count is k, for k from 1 to 4. t[0] is of all."""
    return np.array(
        [np.count_nonzero(adjusted), *(np.count_nonzero(adjusted == k) for k in range(1, 5))]
    )


def estimate_discounts(t: Ints) -> Discounts | None:
    """D(1), D(2) and D(3 or more), or None where small or repeated text gives no estimate.

    Y = t1 / (t1 + 2 t2)        D(k) = k - (k + 1) Y t(k+1) / t(k)
    """
    if not t[1:4].all():
        return None
    y = t[1] / (t[1] + 2 * t[2])
    one, two, more = (float(k - (k + 1) * y * t[k + 1] / t[k]) for k in (1, 2, 3))
    return (one, two, more) if min(one, two, more) > 0 else None
