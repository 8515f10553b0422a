"""The interface that every signal has."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from nextword.arrays import Floats, Ints
from nextword.context import Contexts
from nextword.followers import NO_WORD
from nextword.tokenizer import UNKNOWN_ID


class Opinion(NamedTuple):
    """What a signal makes of n contexts. Words are identities, as in `Passage`."""

    proposals: Ints  # (n, any): words worth a look, with repeats and `NO_WORD` allowed
    about_context: Floats  # (n, features), such as how well the signal knows this context
    about_words: Callable[[Ints], Floats]  # words (n, m) to (n, features, m)


class Signal(Protocol):
    """One kind of evidence."""

    def consult(self, contexts: Contexts) -> Opinion:
        """The same answer for a context whatever other contexts come with it."""


def pooled(words: Ints) -> Ints:
    """Vocabulary ids, with `UNKNOWN_ID` for names outside the vocabulary and for padding."""
    return np.where(words < NO_WORD, words, UNKNOWN_ID)
