"""Adapt suggestions to one writer, from a sample of their writing.

With c counting in the sample, T(h) the number of distinct words after h, and h' one word shorter:

    P(w)     = (c(w) + α₁ P_model(w)) / (c + α₁)
    P(w | h) = (max(c(hw) - D, 0) + (α + D T(h)) P(w | h')) / (c(h) + α)

So the model stands wherever the sample has little to say.
"""

from dataclasses import dataclass

import numpy as np

from nextword.arrays import Floats, Ints, best_in_rows
from nextword.context import Contexts
from nextword.errors import NextwordError
from nextword.followers import NO_WORD
from nextword.forecast import Forecast
from nextword.passage import Passage
from nextword.tokenizer import START, START_ID, is_boundary
from nextword.typos import NewWords
from nextword.vocabulary import Vocabulary

LONGEST_SAMPLE = 2_000_000  # characters, so that identities fit in `_BITS`

_BITS = 21
_WORD = (1 << _BITS) - 1
_DISCOUNT = 0.75
_STRENGTHS = (100.0, 12.0)  # α for one and for two words of context
_UNIGRAM_SHARE = 0.1  # α₁ is set to give a long sample's word counts about this weight
_SHORT_SAMPLE = 10_000  # words; a sample this long gets half of that


class Writing:
    """The n-grams of a sample, up to trigrams, as sorted keys: context, then word."""

    def __init__(self, text: str, vocabulary: Vocabulary) -> None:
        if len(text) > LONGEST_SAMPLE:
            raise NextwordError(
                f"A sample of writing may have {LONGEST_SAMPLE:,} characters at most."
            )
        passage = Passage.of([START, *vocabulary.tokenizer.tokens(text)], vocabulary, {})
        identities = passage.identities
        self.identities = passage.new_words
        self.new_words = NewWords(passage.new_words)
        new = np.flatnonzero(identities > NO_WORD).tolist()
        self.spellings = {int(identities[at]): passage.tokens[at] for at in new}
        at = np.flatnonzero(vocabulary.can_suggest_identity.take(identities, mode="clip"))
        self.length = len(at)
        self._orders = [
            np.unique(contexts << _BITS | identities[at], return_counts=True)
            for contexts in _contexts(identities, at)
        ]
        self.words: Ints = self._orders[0][0]

    def adapt(self, general: Forecast, contexts: Contexts) -> Forecast:
        """The forecast for one context, in this writer's voice."""
        identities = contexts.passage.identities
        unigram_strength = (self.length + _SHORT_SAMPLE) / _UNIGRAM_SHARE - self.length
        layers: list[tuple[Ints, Floats]] = []
        for (keys, counts), context, discount, strength in zip(
            self._orders,
            _contexts(identities, contexts.ends),
            (0, _DISCOUNT, _DISCOUNT),
            (unigram_strength, *_STRENGTHS),
            strict=True,
        ):
            seen = slice(*keys.searchsorted((context[0] + np.arange(2)) << _BITS))
            if seen.start < seen.stop:
                shares = (counts[seen] - discount) / (counts[seen].sum() + strength)
                layers.append((keys[seen] & _WORD, shares))
        return _AdaptedForecast(general, layers, identities[contexts.starts[0] :])


def _contexts(identities: Ints, ends: Ints) -> list[Ints]:
    """Nothing, the last token, and the last two, before each of `ends`."""
    last, before = identities[ends - 1], identities[np.maximum(ends - 2, 0)]
    opens = is_boundary(last)
    last = np.where(opens, START_ID, last)
    before = np.where(opens | is_boundary(before), START_ID, before)
    return [0 * last, last, last << _BITS | before]


@dataclass(frozen=True)
class _AdaptedForecast:
    general: Forecast
    layers: list[tuple[Ints, Floats]]  # for each order: its words, sorted, and their own shares
    in_context: Ints

    def best(self, k: int) -> tuple[Ints, Floats]:
        """The best of the model's favourites and of each order's."""
        favourites, p = self.general.best(k + 10)
        own = [words[np.argsort(-shares, kind="stable")[: k + 5]] for words, shares in self.layers]
        words = np.unique(np.concatenate([favourites[p > 0], *own]).astype(np.int64))[None]
        return best_in_rows(words, self.probabilities(words), k)

    def probabilities(self, words: Ints) -> Floats:
        """The model has no opinion on a new word that is only in the sample."""
        is_known = (words < NO_WORD) | (words[..., None] == self.in_context).any(axis=-1)
        p: Floats = self.general.probabilities(words) * is_known
        for own, shares in self.layers:
            at = own.searchsorted(words).clip(max=len(own) - 1)
            p = (1 - shares.sum()) * p + shares[at] * (own[at] == words)
        return p
