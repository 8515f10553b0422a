"""Documents to arrays of token numbers.

A corpus of 60 million words has under two million distinct chunks between spaces. Arrow finds
them, the Python tokeniser reads each once, and numpy lays the results out again.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from build_model.parallel import parallel_map
from nextword.arrays import Floats, Ints, Mask, offsets_of, ranges
from nextword.tokenizer import (
    CONTROL_TOKENS,
    END,
    END_ID,
    START,
    START_ID,
    SpaceTokenizer,
    Tokenizer,
    is_boundary,
)


@dataclass(frozen=True)
class Batch:
    """Some documents, with each one's place in the split and the number of its source."""

    documents: list[str]
    places: Floats
    sources: Ints

    def select(self, chosen: Mask) -> "Batch":
        """Only the chosen documents."""
        documents = list(compress(self.documents, chosen.tolist()))
        return Batch(documents, self.places[chosen], self.sources[chosen])


@dataclass(frozen=True)
class Shard:
    """A batch as numbers. Each document is `START`, then sentences that each close with `END`."""

    tokens: Ints
    places: Floats
    sources: Ints

    def document_lengths(self) -> Ints:
        """How many tokens each document has."""
        return np.diff(np.flatnonzero(self.tokens == START_ID), append=len(self.tokens))

    def select(self, documents: Mask) -> "Shard":
        """Only the chosen documents."""
        tokens = self.tokens[np.repeat(documents, self.document_lengths())]
        return Shard(tokens, self.places[documents], self.sources[documents])

    def take(self, documents: Ints) -> "Shard":
        """The numbered documents, in that order."""
        lengths = self.document_lengths()
        starts = offsets_of(lengths)
        parts = np.array_split(documents, 1 + len(documents) // 100_000)  # bounds the indexes
        tokens = np.concatenate(
            [self.tokens[ranges(starts[part], lengths[part])] for part in parts]
        )
        return Shard(tokens, self.places[documents], self.sources[documents])

    def shuffled_order(self) -> Ints:
        """A seeded order of the documents that does not depend on the order of their files."""
        return np.random.default_rng(0).permutation(np.argsort(self.places, kind="stable"))


@dataclass(frozen=True)
class Corpus:
    """Shards whose tokens index `forms`: every distinct token as written, control tokens first."""

    forms: list[str]
    shards: list[Shard]

    def is_word(self, tokenizer: Tokenizer) -> Mask:
        """By form: a word, rather than a mark or a control token."""
        return np.fromiter(map(tokenizer.is_word, self.forms), bool, len(self.forms))

    def as_ids(self, id_of_form: Ints) -> list[Ints]:
        """Each shard's tokens as a vocabulary's ids."""
        return list(parallel_map(lambda shard: id_of_form[shard.tokens], self.shards))

    def joined(self) -> Shard:
        """All the documents as one shard."""
        fields = zip(*(vars(shard).values() for shard in self.shards), strict=True)
        return Shard(*map(np.concatenate, fields))

    def between(self, low: float, high: float) -> "Corpus":
        """The documents whose place is at least `low` and below `high`."""
        shards = parallel_map(
            lambda s: s.select((low <= s.places) & (s.places < high)), self.shards
        )
        return Corpus(self.forms, [shard for shard in shards if len(shard.places)])


def encode(batches: Iterable[Batch], tokenizer: Tokenizer) -> Corpus:
    """Tokenise a corpus."""
    chunked = list(parallel_map(_find_chunks, (batch for batch in batches if batch.documents)))
    if not chunked:
        return Corpus(list(CONTROL_TOKENS), [])
    distinct = pa.concat_arrays([chunks for _, chunks, _ in chunked]).dictionary_encode()
    forms, tokens_of_chunk = _tokenize_chunks(distinct.dictionary, tokenizer)
    first_chunk = offsets_of(np.array([len(chunks) for _, chunks, _ in chunked]))

    def lay_out(number: int) -> Shard:
        shard, chunks, document_offsets = chunked[number]
        rows = distinct.indices.slice(first_chunk[number], len(chunks))
        local = pa.concat_arrays([tokens_of_chunk.take(rows), tokens_of_chunk[-1:]])
        # The extra last row, END then START, goes before each document and after the last.
        sequence = np.insert(shard.tokens, document_offsets, len(chunks))
        tokens = local.take(sequence).flatten().to_numpy()[1:-1]
        if not isinstance(tokenizer, SpaceTokenizer):  # which keeps empty sentences, as lmplz does
            tokens = tokens[np.insert((tokens[1:] != END_ID) | ~is_boundary(tokens[:-1]), 0, True)]
        return replace(shard, tokens=tokens)

    return Corpus(forms, list(parallel_map(lay_out, range(len(chunked)))))


def _find_chunks(batch: Batch) -> tuple[Shard, pa.Array, Ints]:
    """The batch as chunk numbers, the distinct chunks, and where each document starts."""
    split = pc.ascii_split_whitespace(pa.array(batch.documents, pa.large_string()))
    chunks = split.flatten().dictionary_encode()
    shard = Shard(chunks.indices.to_numpy(), batch.places, batch.sources)
    return shard, chunks.dictionary, split.offsets.to_numpy()


def _tokenize_chunks(chunks: pa.Array, tokenizer: Tokenizer) -> tuple[list[str], pa.Array]:
    """The distinct tokens, and for each chunk the list of its tokens' numbers."""
    step = 1 << 16
    slices = (chunks.slice(start, step).to_pylist() for start in range(0, len(chunks), step))
    kind = pa.list_(pa.large_string())
    lists = pa.concat_arrays(
        [pa.array([list(CONTROL_TOKENS)], kind)]
        + [pa.array(map(tokenizer.tokens, texts), kind) for texts in slices]
        + [pa.array([[END, START]], kind)]
    )
    tokens = lists.flatten().dictionary_encode()
    return tokens.dictionary.to_pylist(), pa.ListArray.from_arrays(lists.offsets, tokens.indices)[
        1:
    ]
