"""Write a suggested word with the capitals that its place calls for."""

from itertools import takewhile

import numpy as np
import pyarrow as pa

from nextword.arrays import as_numpy
from nextword.passage import Passage
from nextword.tokenizer import UNKNOWN_ID, SpaceTokenizer, opens_sentence
from nextword.vocabulary import Vocabulary


def capitalize(word: str) -> str:
    """A word with a capital of its own, like "iPhone", is left as it is."""
    return word[0].title() + word[1:] if word.islower() else word


class Casing:
    """`capitals` lists pairs of ids, like "United States", whose second word takes a capital."""

    def __init__(self, vocabulary: Vocabulary, capitals: pa.Table) -> None:
        self._vocabulary = vocabulary
        previous, has_capital, words = (as_numpy(capitals[name]) for name in capitals.column_names)
        keys = 2 * previous.astype(np.int32) + has_capital
        self._firsts = keys.searchsorted(np.arange(2 * len(vocabulary) + 1)).data
        self._words = words.data  # a memoryview is quicker than numpy for a few numbers at a time

    def write(self, passage: Passage, typed: str, ids: list[int], words: list[str]) -> list[str]:
        """`words`, given in their usual spellings, as they should follow `passage` and `typed`."""
        tokens = passage.tokens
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
        key = 2 * passage.ids.item(-1) + tokens[-1].istitle()
        in_names = set(self._words[self._firsts[key] : self._firsts[key + 1]])
        return [capitalize(w) if n in in_names else w for w, n in zip(words, ids, strict=True)]

    def _is_shouting(self, tokens: list[str]) -> bool:
        """Whether the last words are in capitals, two of them without being "I" or "NASA"."""
        latest_first = filter(self._vocabulary.tokenizer.is_word, tokens[:-9:-1])
        shouted = list(takewhile(str.isupper, latest_first))
        if len(shouted) < 2:
            return False
        ids = self._vocabulary.ids(shouted).tolist()
        return sum(self._vocabulary.spellings[n].islower() for n in ids if n != UNKNOWN_ID) >= 2
