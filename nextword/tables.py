"""Interpolated modified Kneser-Ney probabilities, from pruned counts.

For a context h, with h' being h less its oldest word, a the adjusted count and D the discount:

    p(w | h) = (a(hw) - D(a(hw))) / Z(h) + γ(h) p(w | h')
    γ(h)     = 1 - Σ over kept w of (a(hw) - D(a(hw))) / Z(h)

Z(h) includes pruned n-grams, so their whole mass moves into γ(h). As γ is derived from the counts
that were kept, every distribution sums to one however those were pruned or rounded.
"""

from collections.abc import Sequence

import numpy as np

from nextword.arrays import Floats, Ints, Mask, best_in_rows
from nextword.followers import NO_WORD, Followers, context_keys
from nextword.tokenizer import START_ID, is_boundary

ORDER = 4
_ORDERS = np.arange(1, ORDER + 1)
_LEVELS = _ORDERS[:, None] - 1  # an order's row among the discounts
# For each order, `NO_WORD` in the places of a history that it does not look at.
UNUSED_BY_ORDER = np.where(np.arange(1, ORDER) >= _ORDERS[:, None], NO_WORD, 0).astype(np.uint16)


def histories(ids: Ints) -> Ints:
    """The context after each token: three ids, latest first, none from before its sentence."""
    opens = is_boundary(ids)
    history = np.full((ORDER - 1, len(ids)), NO_WORD, np.uint16)
    history[0] = np.where(opens, START_ID, ids)
    for back in range(1, ORDER - 1):
        history[back, 1:] = np.where(opens[1:], NO_WORD, history[back - 1, :-1])
    return history.T


class Tables:
    """The one scoring routine. Each method answers for many contexts at once.

    `discounts` has D(1), D(2) and D(3 or more) for each order, unigrams first.
    """

    def __init__(
        self, followers: Followers, discounts: Sequence[Sequence[float]], can_suggest: Mask
    ) -> None:
        self.followers = followers
        self._discounts = np.array([[0, *three] for three in discounts])
        self._uniform = 1 / (len(can_suggest) - 1)  # every token but START can come next
        self._can_suggest = np.zeros(NO_WORD + 1, bool)
        self._can_suggest[: len(can_suggest)] = can_suggest
        self.backoffs = np.ones(len(followers.totals), np.float32)
        for rows, _, counts in followers.scan():
            discounted = self._discounted(counts, (followers.contexts[rows] >> 48) - 1)
            some = slice(rows[0], rows[-1] + 1)
            self.backoffs[some] = (
                1 - np.bincount(rows - rows[0], discounted) / followers.totals[some]
            )

    def rows(self, history: Ints) -> Ints:
        """For histories (n, 3), the row of each order's context: (n, 4), unigrams first."""
        return self.followers.rows(context_keys(_ORDERS, history[:, None] | UNUSED_BY_ORDER))

    def by_order(self, rows: Ints, words: Ints) -> tuple[Ints, Floats]:
        """For rows (n, orders) and words (n, m): a(hw) and p(w | h), both (n, orders, m)."""
        counts = self.followers.counts(rows[:, :, None], words[:, None])
        p = self._discounted(counts, _LEVELS[: rows.shape[1]])
        p /= np.maximum(self.followers.totals[rows], 1)[:, :, None]
        backoffs = self.backoffs[rows.T].astype(float)[:, :, None]
        lower: Floats | float = self._uniform
        for own, backoff in zip(p.swapaxes(0, 1), backoffs, strict=True):
            own += backoff * lower
            lower = own
        return counts, p

    def probabilities(self, rows: Ints, words: Ints) -> Floats:
        """p(w | h) at the highest order: (n, m)."""
        return self.by_order(rows, words)[1][:, -1]

    def best(self, rows: Ints, k: int) -> tuple[Ints, Floats]:
        """The exact `k` likeliest suggestions and their probabilities. Ties go to the commoner.

        A word that never followed h keeps its rank from h'. So the best k after h are among h's
        own best k followers and the best k after h', and no other word needs a look.
        """
        words = self.followers.first(rows, k).reshape(len(rows), -1)
        words.sort()
        usable = self._can_suggest[words]
        usable[:, 1:] &= words[:, 1:] != words[:, :-1]
        return best_in_rows(
            np.where(usable, words, NO_WORD), usable * self.probabilities(rows, words), k
        )

    def _discounted(self, counts: Ints, levels: Ints) -> Floats:
        return counts - self._discounts[levels, np.minimum(counts, 3)]
