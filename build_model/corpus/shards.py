"""A tokenised corpus: shards of token numbers, which may be in memory or on disk."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from build_model.work.store import Kept, Store
from build_model.work.threads import Result
from build_model.work.workspace import Workspace
from nextword.arrays import Floats, Ints, Mask, offsets_of, ranges
from nextword.tokenizer import START_ID, Tokenizer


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

    def cut(self, longest: int) -> "Shard":
        """Each document of more than `longest` tokens as several."""
        lengths = self.document_lengths()
        cuts = (lengths - 1) // longest
        at = offsets_of(lengths)[:-1].repeat(cuts) + longest * ranges(np.ones_like(cuts), cuts)
        tokens = np.insert(self.tokens, at, START_ID) if len(at) else self.tokens
        return Shard(tokens, self.places.repeat(1 + cuts), self.sources.repeat(1 + cuts))

    def shuffled_order(self) -> Ints:
        """A seeded order of the documents that does not depend on the order of their files."""
        return np.random.default_rng(0).permutation(np.argsort(self.places, kind="stable"))


class KeptShard(NamedTuple):
    """A shard, and what is known of it without loading it."""

    kept: Kept[Shard]
    tokens: int
    documents: int
    lowest_place: float

    @classmethod
    def of(cls, shard: Shard, store: Store) -> "KeptShard":
        """Put a shard in a store."""
        lowest = float(shard.places.min(initial=1))
        return cls(store.keep(shard), len(shard.tokens), len(shard.places), lowest)


@dataclass(frozen=True)
class Corpus:
    """Shards whose tokens index `forms`: every distinct token as written, control tokens first."""

    forms: list[str]
    shards: list[KeptShard]
    workspace: Workspace

    @property
    def tokens(self) -> int:
        """How many there are."""
        return sum(shard.tokens for shard in self.shards)

    @property
    def lowest_place(self) -> float:
        """Of any document."""
        return min((shard.lowest_place for shard in self.shards), default=1)

    def is_word(self, tokenizer: Tokenizer) -> Mask:
        """By form: a word, rather than a mark or a control token."""
        return np.fromiter(map(tokenizer.is_word, self.forms), bool, len(self.forms))

    def map(self, step: Callable[[Shard], Result]) -> Iterator[Result]:
        """Run a step on every shard."""
        return self.workspace.map(lambda shard: step(shard.kept.load()), self.shards)

    def joined(self) -> Shard:
        """All the documents as one shard, in memory."""
        fields = zip(*(vars(shard.kept.load()).values() for shard in self.shards), strict=True)
        return Shard(*map(np.concatenate, fields))

    def between(self, low: float, high: float) -> "Corpus":
        """The documents whose place is at least `low` and below `high`."""
        store = self.workspace.store
        shards = self.map(
            lambda s: KeptShard.of(s.select((low <= s.places) & (s.places < high)), store)
        )
        return replace(self, shards=[shard for shard in shards if shard.documents])

    def sample(self, tokens: int) -> "Corpus":
        """Documents with about that many tokens, or all if there are fewer.

        Places are hashes, so the lowest are a fair sample whatever the order of the files.
        """
        share, lowest = tokens / self.tokens, self.lowest_place
        return self if share >= 1 else self.between(0, lowest + share * (1 - lowest))

    def discard(self) -> None:
        """Give back the shards' memory or disk."""
        for shard in self.shards:
            shard.kept.discard()
