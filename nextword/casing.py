"""Write a suggested word with the capitals that its place calls for."""

import numpy as np
import pyarrow as pa

from nextword.arrays import as_numpy
from nextword.vocabulary import Vocabulary


def capitalize(word: str) -> str:
    """A word with a capital of its own, like "iPhone", is left as it is."""
    return word[0].title() + word[1:] if word.islower() else word


class Casing:
    """`capitals` lists pairs of ids, like "United States", whose second word takes a capital."""

    def __init__(self, vocabulary: Vocabulary, capitals: pa.Table) -> None:
        self._vocabulary = vocabulary
        self._previous, self._words = as_numpy(capitals["previous"]), as_numpy(capitals["word"])

    def write(self, tokens: list[str], words: list[str]) -> list[str]:
        """`words`, given in their usual spellings, as they should follow `tokens`."""
        if self._vocabulary.tokenizer.needs_capital(tokens):
            return list(map(capitalize, words))
        if not tokens[-1].istitle():
            return words
        previous, *ids = self._vocabulary.ids([tokens[-1], *words])
        first, last = self._previous.searchsorted(np.array([previous, previous + 1], np.uint16))
        in_names = self._words[first:last]
        return [capitalize(w) if id_ in in_names else w for w, id_ in zip(words, ids, strict=True)]
