"""Documents to arrays of token numbers.

A corpus of 60 million words has under two million distinct chunks between spaces. Arrow finds
them, the Python tokeniser reads each once, and numpy lays the results out again. A corpus whose
chunks would not fit in memory goes through those steps in several rounds.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from build_model.corpus.shards import Corpus, KeptShard, Shard
from build_model.work.store import Kept, Store
from build_model.work.workspace import Workspace
from nextword.arrays import Floats, Ints, Mask, offsets_of
from nextword.errors import NextwordError
from nextword.tokenizer import (
    CONTROL_TOKENS,
    END_ID,
    START_ID,
    SpaceTokenizer,
    Tokenizer,
    is_boundary,
)

MOST_TOKENS = 8 * 10**9  # so that any count fits in 32 bits

_CHUNKS_AT_ONCE = 1 << 16
_BYTES_PER_CHUNK = 45  # that a round takes for each chunk of each of its batches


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


class _Chunked(NamedTuple):
    distinct: pa.Array
    numbered: Kept[Shard]  # its tokens index `distinct`, and -1 stands between documents


def encode(
    batches: Iterable[Batch], tokenizer: Tokenizer, workspace: Workspace | None = None
) -> Corpus:
    """Tokenise a corpus."""
    workspace = workspace or Workspace()
    chunked = workspace.map(
        partial(_find_chunks, workspace.store), (batch for batch in batches if batch.documents)
    )
    forms = pa.array(CONTROL_TOKENS, pa.large_string())
    shards: list[KeptShard] = []
    for some in _rounds(chunked, workspace.step_size(_BYTES_PER_CHUNK, 10**6, 30 * 10**6)):
        forms, tokens_by_batch = _tokenize_round(some, forms, tokenizer, workspace)
        jobs = zip((batch.numbered for batch in some), tokens_by_batch, strict=True)
        laid_out = workspace.map(partial(_lay_out, tokenizer, workspace.store), jobs)
        for batch, shard in zip(some, laid_out, strict=True):
            batch.numbered.discard()
            shards.append(shard)
        some.clear()
        pa.default_memory_pool().release_unused()
        if sum(shard.tokens for shard in shards) > MOST_TOKENS:
            raise NextwordError(f"The text has over {MOST_TOKENS:,} tokens. Use a part of it.")
    return Corpus(forms.to_pylist(), shards, workspace)


def _find_chunks(store: Store, batch: Batch) -> _Chunked:
    split = pc.ascii_split_whitespace(pa.array(batch.documents, pa.large_string()))
    chunks = split.flatten().dictionary_encode()
    numbers = np.insert(chunks.indices.to_numpy(), split.offsets.to_numpy(), -1)
    return _Chunked(chunks.dictionary, store.keep(Shard(numbers, batch.places, batch.sources)))


def _rounds(batches: Iterable[_Chunked], chunks: int) -> Iterator[list[_Chunked]]:
    some: list[_Chunked] = []
    for batch in batches:
        some.append(batch)
        if sum(len(one.distinct) for one in some) >= chunks:
            yield some
            some = []
    if some:
        yield some


def _tokenize_round(
    batches: list[_Chunked], forms: pa.Array, tokenizer: Tokenizer, workspace: Workspace
) -> tuple[pa.Array, Iterator[pa.Array]]:
    """`forms` with the new ones added, and for each batch the tokens of each of its chunks."""
    numbered = pa.concat_arrays([batch.distinct for batch in batches]).dictionary_encode()
    chunks, rows = numbered.dictionary, numbered.indices
    slices = (
        chunks.slice(start, _CHUNKS_AT_ONCE).to_pylist()
        for start in range(0, len(chunks), _CHUNKS_AT_ONCE)
    )
    lists = pa.concat_arrays(list(workspace.map(partial(_tokenize, tokenizer), slices)))
    tokens = pa.concat_arrays([forms, lists.flatten()]).dictionary_encode()
    tokens_of_chunk = pa.ListArray.from_arrays(lists.offsets, tokens.indices[len(forms) :])
    sizes = np.array([len(batch.distinct) for batch in batches])
    own_rows = map(rows.slice, offsets_of(sizes), sizes)
    return tokens.dictionary, map(tokens_of_chunk.take, own_rows)


def _tokenize(tokenizer: Tokenizer, chunks: list[str]) -> pa.Array:
    return pa.array(map(tokenizer.tokens, chunks), pa.list_(pa.large_string()))


def _lay_out(tokenizer: Tokenizer, store: Store, job: tuple[Kept[Shard], pa.Array]) -> KeptShard:
    shard, tokens_of_chunk = job[0].load(), job[1]
    between_documents = pa.array([[END_ID, START_ID]], tokens_of_chunk.type)
    lists = pa.concat_arrays([between_documents, tokens_of_chunk])
    tokens = lists.take(shard.tokens + 1).flatten().to_numpy()[1:-1]
    if not isinstance(tokenizer, SpaceTokenizer):  # which keeps empty sentences, as lmplz does
        tokens = tokens[np.insert((tokens[1:] != END_ID) | ~is_boundary(tokens[:-1]), 0, True)]
    return KeptShard.of(replace(shard, tokens=tokens), store)
