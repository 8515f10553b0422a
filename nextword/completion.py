"""Finish the word being typed, as a noisy channel: P(word | context) × P(typed | word)."""

from functools import cached_property, lru_cache

import numpy as np

from nextword.arrays import Floats, Ints
from nextword.outlook import Outlook
from nextword.typos import Channel
from nextword.vocabulary import Vocabulary

# Thousands of words can match, so two cheaper guesses narrow them before the whole model is asked.
_BY_FREQUENCY, _BY_TABLES = 1000, 100
_REMEMBERED_BEGINNINGS = 1024  # most keys are the first few letters of a common word


class Completer:
    """Searches for the words that could be what is being typed."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._matches = lru_cache(_REMEMBERED_BEGINNINGS)(self._search)

    @cached_property
    def _channel(self) -> Channel:
        return Channel(self._vocabulary.words)

    def complete(self, typed: str, outlook: Outlook, k: int) -> tuple[Ints, Floats]:
        """The `k` best words, and their probabilities given that one of the matches is meant."""
        words, likelihood, common = self._matches(typed, k)
        if len(words) > k + _BY_TABLES:
            by_tables = outlook.tables.probabilities(words[None, common])[0]
            chosen = common[_highest(by_tables * likelihood[common], k + _BY_TABLES)]
            expected = words.searchsorted(outlook.expected).clip(max=len(words) - 1)
            chosen = np.union1d(chosen, expected[words[expected] == outlook.expected])
            words, likelihood = words[chosen], likelihood[chosen]
        found = [(words, likelihood), *(new.match(typed) for new in outlook.new_words)]
        words, likelihood = (np.concatenate(parts) for parts in zip(*found, strict=True))
        if not len(words):
            return words, likelihood
        joint = outlook.forecast.probabilities(words[None])[0] * likelihood
        best = np.argsort(-joint, kind="stable")[:k]
        return words[best], joint[best] / joint.sum()

    def _search(self, typed: str, k: int) -> tuple[Ints, Floats, Ints]:
        """Whatever the context: the matches, P(typed | word), and where the commonest are."""
        words, likelihood = self._channel.match(typed)
        allowed = self._vocabulary.can_suggest[words]
        words, likelihood = words[allowed], likelihood[allowed]
        commonest = _highest(self._vocabulary.frequencies[words] * likelihood, k + _BY_FREQUENCY)
        return words, likelihood, commonest


def _highest(scores: Floats, count: int) -> Ints:
    """Where the `count` highest scores are, in their own order."""
    if len(scores) <= count:
        return np.arange(len(scores))
    return np.sort(np.argpartition(scores, -count)[-count:])
