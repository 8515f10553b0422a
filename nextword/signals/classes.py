"""Word classes learned from the corpus, so what follows "on Monday" tells about "on Friday"."""

from nextword.arrays import as_numpy
from nextword.folder import ModelFolder
from nextword.followers import Followers
from nextword.signals.patterns import Pattern, Patterns
from nextword.vocabulary import Vocabulary

PATTERNS = (
    Pattern(("w1",), "c"),
    Pattern(("c1", "c2"), "c"),
    Pattern(("c1", "c2", "c3"), "c"),
    Pattern(("c1", "w2")),
    Pattern(("w1", "c2")),
)


def load(folder: ModelFolder, vocabulary: Vocabulary) -> Patterns:
    """The signal, from each word's class and the counts of class patterns."""
    classes = as_numpy(folder.table("classes")["class"])
    return Patterns(PATTERNS, Followers(folder.blocks("classgrams")), vocabulary, classes)
