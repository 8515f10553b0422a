"""Contexts with a gap in them, so that "Dr. … Smith" is known whatever first name is between."""

import numpy as np

from nextword.folder import ModelFolder
from nextword.followers import Followers
from nextword.signals.patterns import Pattern, Patterns
from nextword.vocabulary import Vocabulary

PATTERNS = (
    Pattern(("w2",)),
    Pattern(("w3",)),
    Pattern(("w1", "w3")),
    Pattern(("w2", "w3")),
    Pattern(("w1", "w4")),
)


def load(folder: ModelFolder, vocabulary: Vocabulary) -> Patterns:
    """The signal, from its counts."""
    one_class = np.zeros(len(vocabulary), np.uint16)
    return Patterns(PATTERNS, Followers(folder.blocks("skipgrams")), vocabulary, one_class)
