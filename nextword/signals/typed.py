"""The words already typed. People repeat their names and topics, in or out of the vocabulary."""

import numpy as np

from nextword.arrays import Floats, Ints, best_in_rows
from nextword.context import LONGEST_CONTEXT, Contexts
from nextword.folder import ModelFolder
from nextword.followers import NO_WORD
from nextword.signals.base import Opinion
from nextword.vocabulary import Vocabulary

_PROPOSED = 12
_DISTANCE = np.arange(1, LONGEST_CONTEXT + 3)
# What one earlier use adds to a word's features: a plain count, three that fade, and "just now".
_FADING = np.array(
    [_DISTANCE**0, 0.97**_DISTANCE, 0.85**_DISTANCE, 0.5**_DISTANCE, _DISTANCE == 1], np.float32
)
_AFTER_SAME_WORD, _AFTER_SAME_PAIR, _CAPITAL = range(len(_FADING), len(_FADING) + 3)


class Typed:
    """Features of a word: how often, how lately, and after which words it was used."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        # Bits of surprise, 0 for what is never proposed; the last entry is for all new words.
        self._rarity = np.zeros(NO_WORD + 2, np.int16)
        self._rarity[: len(vocabulary)] = -np.log2(vocabulary.frequencies) * vocabulary.can_suggest
        self._rarity[-1] = self._rarity.max()

    def consult(self, contexts: Contexts) -> Opinion:
        """See `Signal`."""
        passage, lengths = contexts.passage, contexts.ends - contexts.starts
        width = int(lengths.max())
        at = contexts.ends[:, None] - _DISTANCE[: width + 2]  # latest first
        seen = np.where(
            at >= contexts.starts[:, None], passage.identities.take(at, mode="clip"), -1
        )
        used = seen[:, :width]
        after_same_word = seen[:, 1:-1] == seen[:, :1]
        is_capital = passage.shapes.take(at[:, :width], mode="clip") > 0
        kinds_of_use = np.empty((len(seen), _CAPITAL + 1, width), np.float32)
        kinds_of_use[:, : len(_FADING)] = _FADING[:, :width]
        kinds_of_use[:, _AFTER_SAME_WORD] = after_same_word
        kinds_of_use[:, _AFTER_SAME_PAIR] = after_same_word & (seen[:, 2:] == seen[:, 1:2])
        kinds_of_use[:, _CAPITAL] = is_capital

        def about_words(words: Ints) -> Floats:
            uses = (used[:, :, None] == words[:, None]).astype(np.float32)
            features = np.log1p(kinds_of_use @ uses), words[:, None] > NO_WORD
            return np.concatenate(features, axis=1)

        rarity = self._rarity.take(used, mode="clip")
        appeal = (rarity + 6 * after_same_word + 3 * is_capital) * (rarity > 0)
        about_context = [lengths, after_same_word.sum(axis=1), is_capital[:, 0], rarity[:, 0]]
        return Opinion(_most_appealing(used, appeal), np.log1p(about_context).T, about_words)


def _most_appealing(words: Ints, appeal: Ints) -> Ints:
    """Each row's distinct words with the most appeal. Of equals, the latest wins."""
    ranked = words << 16 | appeal << 8 | 255 - _DISTANCE[: words.shape[1]]
    ranked.sort()
    words, appeal = ranked >> 16, ranked & 0xFFFF
    appeal[:, :-1] *= words[:, :-1] != words[:, 1:]
    words, appeal = best_in_rows(words, appeal, _PROPOSED)
    return np.where(appeal > 255, words, NO_WORD)


def load(_folder: ModelFolder, vocabulary: Vocabulary) -> Typed:
    """This signal stores nothing."""
    return Typed(vocabulary)
