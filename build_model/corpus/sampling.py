"""Held-out documents as the contexts of their words, read just as the predictor would read them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from build_model.corpus.shards import Corpus, Shard
from nextword.arrays import Ints, Mask, offsets_of, runs
from nextword.context import Contexts
from nextword.passage import Passage
from nextword.vocabulary import Vocabulary

TOKENS_AT_ONCE = 1500
_LONGEST_DOCUMENT = 10_000  # tokens; with --tokenized, a whole corpus can be one line


@dataclass(frozen=True)
class Questions:
    """A few documents, and the context before each of their words."""

    shard: Shard
    contexts: Contexts

    @property
    def answers(self) -> Ints:
        """The identity of the word that came after each context."""
        return self.contexts.passage.identities[self.contexts.ends]


def sample_documents(corpus: Corpus, is_word: Mask, words: int | None) -> Shard:
    """Whole documents in a seeded random order, until they hold `words` words or run out."""
    whole = corpus.joined().cut(_LONGEST_DOCUMENT)
    lengths = whole.document_lengths()
    sizes = np.add.reduceat(is_word[whole.tokens], offsets_of(lengths)[:-1], dtype=np.int64)
    order = whole.shuffled_order()
    order = order[sizes[order] > 0]
    if words is not None:
        order = order[: np.cumsum(sizes[order]).searchsorted(words) + 1]
    return whole.take(order)


def questions(
    documents: Shard, forms: list[str], is_word: Mask, vocabulary: Vocabulary
) -> Iterator[Questions]:
    """A little at a time, since each context brings some kilobytes of features."""
    offsets = offsets_of(documents.document_lengths())
    for first, count in zip(*runs(offsets[:-1] // TOKENS_AT_ONCE), strict=True):
        some = slice(first, first + count)
        numbers = documents.tokens[offsets[first] : offsets[first + count]]
        tokens = [forms[number] for number in numbers.tolist()]
        contexts = Contexts(Passage.of(tokens, vocabulary, {}), np.flatnonzero(is_word[numbers]))
        yield Questions(Shard(numbers, documents.places[some], documents.sources[some]), contexts)
