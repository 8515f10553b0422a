"""Write a suggested word with the capitals that its place calls for."""

from itertools import takewhile

import numpy as np
import pyarrow as pa

from nextword.arrays import as_numpy
from nextword.tokenizer import UNKNOWN_ID, SpaceTokenizer, opens_sentence
from nextword.vocabulary import Vocabulary


def capitalize(word: str) -> str:
    """A word with a capital of its own, like "iPhone", is left as it is."""
    return word[0].title() + word[1:] if word.islower() else word


class Casing:
    """`capitals` lists pairs of ids, like "United States", whose second word takes a capital."""

    def __init__(self, vocabulary: Vocabulary, capitals: pa.Table) -> None:
        self._vocabulary = vocabulary
        previous, has_capital, self._words = (
            as_numpy(capitals[name]) for name in capitals.column_names
        )
        self._previous = 2 * previous.astype(np.int32) + has_capital

    def write(self, tokens: list[str], typed: str, words: list[str]) -> list[str]:
        """`words`, given in their usual spellings, as they should follow `tokens` and `typed`."""
        if isinstance(self._vocabulary.tokenizer, SpaceTokenizer):
            return words
        if "’" in typed:
            words = [word.replace("'", "’") for word in words]
        if typed.isupper() and (len(typed) > 1 or self._is_shouting(tokens)):
            return [word.upper() for word in words]
        if typed:
            return list(map(capitalize, words)) if typed[0].isupper() else words
        if self._is_shouting(tokens):
            return [word.upper() for word in words]
        if opens_sentence(tokens):
            return list(map(capitalize, words))
        return self._in_names(tokens[-1], words)

    def _is_shouting(self, tokens: list[str]) -> bool:
        """Whether the last words are in capitals, two of them without being "I" or "NASA"."""
        last = [token for token in tokens[-8:] if self._vocabulary.tokenizer.is_word(token)]
        shouted = list(takewhile(str.isupper, reversed(last)))
        if len(shouted) < 2:
            return False
        ids = self._vocabulary.ids(shouted).tolist()
        return sum(self._vocabulary.spellings[n].islower() for n in ids if n != UNKNOWN_ID) >= 2

    def _in_names(self, last: str, words: list[str]) -> list[str]:
        previous, *ids = self._vocabulary.ids([last, *words]).tolist()
        key = 2 * previous + last.istitle()
        span = self._previous.searchsorted(np.array([key, key + 1], np.int32))
        capitals = set(self._words[slice(*span)].tolist())
        return [capitalize(w) if n in capitals else w for w, n in zip(words, ids, strict=True)]
