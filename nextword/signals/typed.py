"""The words already typed. People repeat their names and topics, in or out of the vocabulary."""

import numpy as np

from nextword.arrays import Floats, Ints, best_in_rows
from nextword.context import LONGEST_CONTEXT, Contexts
from nextword.folder import ModelFolder
from nextword.followers import NO_WORD
from nextword.signals.base import Opinion
from nextword.tokenizer import is_boundary
from nextword.vocabulary import Vocabulary

_PROPOSED = 12
_DISTANCE = np.arange(1, LONGEST_CONTEXT + 1)
# What one earlier use adds to a word's features: a plain count, three that fade, and "just now".
_FADING = np.array(
    [_DISTANCE**0, 0.97**_DISTANCE, 0.85**_DISTANCE, 0.5**_DISTANCE, _DISTANCE == 1], np.float32
)


class Typed:
    """Features of a word: how often, how lately, and after which words it was used."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        # Bits of surprise, 0 for what is never proposed; the last entry is for all new words.
        self._rarity = np.zeros(NO_WORD + 2, np.int64)
        self._rarity[: len(vocabulary)] = -np.log2(vocabulary.frequencies) * vocabulary.can_suggest
        self._rarity[-1] = self._rarity.max()

    def consult(self, contexts: Contexts) -> Opinion:
        """See `Signal`."""
        lengths = contexts.ends - contexts.starts
        width = int(lengths.max())
        at = contexts.ends[:, None] - np.arange(1, width + 3)  # latest first
        is_inside = at >= contexts.starts[:, None]
        seen = np.where(is_inside, contexts.passage.identities.take(at, mode="clip"), -1)
        used = seen[:, :width]
        is_capital = contexts.passage.shapes.take(at[:, :width], mode="clip") > 0
        opens = is_boundary(seen)
        after_same_word = seen[:, 1:-1] == seen[:, :1]
        after_same_pair = after_same_word & (seen[:, 2:] == seen[:, 1:2])
        kinds_of_use = np.empty((len(seen), len(_FADING) + 5, width), np.float32)
        kinds_of_use[:, : len(_FADING)] = _FADING[:, :width]
        kinds_of_use[:, -5] = after_same_word
        kinds_of_use[:, -4] = after_same_pair
        kinds_of_use[:, -3] = is_capital & ~opens[:, 1:-1]
        kinds_of_use[:, -2] = opens[:, 1:-1]
        kinds_of_use[:, -1] = opens[:, :width].cumsum(axis=1) == 0  # in this sentence

        def about_words(words: Ints) -> Floats:
            uses = (used[:, :, None] == words[:, None]).astype(np.float32)
            features = np.log1p(kinds_of_use @ uses), words[:, None] > NO_WORD
            return np.concatenate(features, axis=1)

        rarity = self._rarity.take(used, mode="clip")
        appeal = np.where(rarity > 0, 8 * rarity + 48 * after_same_word + 24 * is_capital, 0)
        appeal -= (appeal > 0) * (_DISTANCE[:width] // 8).clip(max=7)
        about_context = np.column_stack(
            [
                lengths,
                kinds_of_use[:, -5:].sum(axis=2)[:, [0, 1, 4]],
                is_capital[:, 0],
                rarity[:, 0],
            ]
        )
        return Opinion(_most_appealing(used, appeal), np.log1p(about_context), about_words)


def _most_appealing(words: Ints, appeal: Ints) -> Ints:
    """Each row's distinct words with the most appeal. Of equals, the latest wins."""
    ranked = np.sort(words << 24 | appeal << 8 | LONGEST_CONTEXT - _DISTANCE[: words.shape[1]])
    words, appeal = ranked >> 24, ranked & 0xFFFFFF
    appeal[:, :-1] *= words[:, :-1] != words[:, 1:]
    words, appeal = best_in_rows(words, appeal, _PROPOSED)
    return np.where(appeal >> 8 > 0, words, NO_WORD)


def load(_folder: ModelFolder, vocabulary: Vocabulary) -> Typed:
    """This signal stores nothing."""
    return Typed(vocabulary)
