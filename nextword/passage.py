"""Tokens as the arrays that the signals read."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from nextword.arrays import Ints
from nextword.followers import NO_WORD
from nextword.tokenizer import LONGEST_WORD, UNKNOWN_ID
from nextword.vocabulary import Vocabulary


@dataclass(frozen=True)
class Passage:
    """A token's identity is its id or, for a word outside the vocabulary, a number above `NO_WORD`.

    Such a new word can be suggested once it has been typed.
    """

    tokens: list[str]
    ids: Ints
    identities: Ints
    shapes: Ints
    new_words: dict[str, int]  # the identities given out here, by folded word

    @classmethod
    def of(cls, tokens: list[str], vocabulary: Vocabulary, taken: Mapping[str, int]) -> "Passage":
        """Read tokens that begin with `START`. New words in `taken` keep those identities."""
        both = np.fromiter(map(vocabulary.read, tokens), np.uint32, len(tokens))
        ids, shapes = both.astype(np.uint16), (both >> 16).astype(np.uint8)
        identities = ids.astype(np.int64)
        new_words: dict[str, int] = {}
        tokenizer = vocabulary.tokenizer
        for at in (ids == UNKNOWN_ID).nonzero()[0].tolist():
            word = tokenizer.fold(tokens[at])
            if word in taken:
                identities[at] = taken[word]
            elif word in new_words or (
                len(word) <= LONGEST_WORD
                and tokenizer.is_word(word)
                and word not in vocabulary.blocklist
            ):
                identities[at] = new_words.setdefault(
                    word, NO_WORD + 1 + len(taken) + len(new_words)
                )
        return cls(tokens, ids, identities, shapes, new_words)
