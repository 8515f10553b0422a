"""Tokens as the arrays that the signals read."""

from dataclasses import dataclass

import numpy as np

from nextword.arrays import Ints
from nextword.followers import NO_WORD
from nextword.tokenizer import UNKNOWN_ID, case_shape
from nextword.vocabulary import Vocabulary

LONGEST_WORD = 64


@dataclass(frozen=True)
class Passage:
    """A token's identity is its id or, for a word outside the vocabulary, a number above `NO_WORD`.

    Such a new word can be suggested once it has been typed.
    """

    tokens: list[str]
    ids: Ints
    identities: Ints
    shapes: Ints

    @classmethod
    def of(cls, tokens: list[str], vocabulary: Vocabulary) -> "Passage":
        """Read tokens that begin with `START`."""
        ids = vocabulary.ids(tokens)
        identities = ids.astype(np.int64)
        new_words: dict[str, int] = {}
        tokenizer = vocabulary.tokenizer
        for at in np.flatnonzero(ids == UNKNOWN_ID).tolist():
            word = tokenizer.fold(tokens[at])
            if word in new_words or (
                len(word) <= LONGEST_WORD
                and tokenizer.is_word(word)
                and word not in vocabulary.blocklist
            ):
                identities[at] = new_words.setdefault(word, NO_WORD + 1 + len(new_words))
        shapes = np.fromiter(map(case_shape, tokens), np.uint8, len(tokens))
        return cls(tokens, ids, identities, shapes)

    def spelling(self, identity: int, vocabulary: Vocabulary) -> str:
        """A word's usual spelling or, for a new word, the one that it was last typed with."""
        if identity < NO_WORD:
            return vocabulary.spellings[identity]
        return self.tokens[np.flatnonzero(self.identities == identity)[-1]]
