"""Counts of what follows partial views of a context. Skip-grams and word classes are both such."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nextword.arrays import Floats, Ints
from nextword.context import Contexts
from nextword.followers import NO_WORD, Followers, context_keys
from nextword.signals.base import Opinion, pooled
from nextword.vocabulary import Vocabulary

_PROPOSED = 3  # by each pattern


class Pattern(NamedTuple):
    """Up to three earlier tokens, and what is predicted from them.

    "w2" is the word two back and "c2" its class. The target is "w", the word, or "c", its class.
    """

    context: tuple[str, ...]
    target: str = "w"


class Patterns:
    """Features of a word, for each pattern: its count, and its lift over chance.

    lift = log(1 + P(target | context) / P(target))
    """

    def __init__(
        self,
        patterns: Sequence[Pattern],
        followers: Followers,
        vocabulary: Vocabulary,
        classes: Ints,
    ) -> None:
        self._followers = followers
        self._views = views(classes)
        self._kinds = np.arange(len(patterns))
        self._view, self._back = np.array(list(map(fields, patterns))).transpose(2, 0, 1)
        self._target = np.array([VIEWS.index(pattern.target) for pattern in patterns])[:, None]
        self._predicts_words = np.flatnonzero(self._target == 0)
        frequency = vocabulary.frequencies
        self._chance = np.array([frequency, np.bincount(classes, frequency)[classes]], np.float32)

    def consult(self, contexts: Contexts) -> Opinion:
        """See `Signal`."""
        followers = self._followers
        # Before the start of a document there is only more of its START.
        at = np.maximum(contexts.ends[:, None, None] - self._back, contexts.starts[:, None, None])
        history = self._views[self._view, contexts.passage.ids[at]]
        rows = followers.rows(context_keys(self._kinds, history))
        totals = followers.totals[rows]

        def about_words(words: Ints) -> Floats:
            at = self._target, pooled(words)[:, None]
            counts = followers.counts(rows[:, :, None], self._views[at]).astype(np.float32)
            lift = counts / (self._chance[at] * (totals[:, :, None] + 1))
            return np.log1p(np.concatenate([counts, lift], axis=1))

        proposals = followers.first(rows[:, self._predicts_words], _PROPOSED).reshape(len(rows), -1)
        return Opinion(proposals, np.log1p(totals), about_words)


VIEWS = "wc-"  # a token as itself, as its class, or not at all


def views(classes: Ints) -> Ints:
    """Each of `VIEWS`, as a table by id."""
    return np.array([np.arange(len(classes)), classes, np.full(len(classes), NO_WORD)], np.uint16)


def fields(pattern: Pattern) -> list[tuple[int, int]]:
    """For each of a context's three fields, its view and how far back it looks."""
    names = [*pattern.context, "-1", "-1"][:3]
    return [(VIEWS.index(name[0]), int(name[1:])) for name in names]
