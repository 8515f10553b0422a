"""A corpus for analysis: every word, unpooled and uncorrected, and its part of the split."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from build_model.corpus.shards import Corpus, Shard
from build_model.corpus.split import validation_start
from build_model.settings import Settings
from nextword.arrays import Ints, offsets_of, runs
from nextword.tokenizer import Tokenizer, is_boundary

BREAK = 0  # the number of any mark or sentence end. No n-gram crosses one.
TRAINING, HELD_OUT, TEST = range(3)
_STREAM_TEST, _STREAM_HELD_OUT = 20_000, 40_000


@dataclass(frozen=True)
class Text:
    """Numbers that index `words`, and beside each the part of the split that it is in."""

    numbers: Ints
    parts: Ints
    words: pa.Array
    documents: int

    def compacted(self) -> "Text":
        """With only the words that it uses, so that a small file's arrays stay small."""
        if len(self.numbers) > len(self.words):
            return self
        used, numbers = np.unique(np.append(self.numbers, BREAK), return_inverse=True)
        return Text(
            numbers[:-1].astype(np.int32), self.parts, self.words.take(used), self.documents
        )


def texts_by_source(corpus: Corpus, tokenizer: Tokenizer, stream: bool) -> dict[int | None, Text]:
    """Each source's text by its number, then under None that of all sources together."""
    counted = np.ones(len(corpus.forms), bool) if stream else corpus.is_word(tokenizer)
    counted &= ~is_boundary(np.arange(len(counted)))
    folded = (
        tokenizer.fold(form) if yes else "" for form, yes in zip(corpus.forms, counted, strict=True)
    )
    keys = pa.array(["", *folded], pa.large_string()).dictionary_encode()
    number_of_form = keys.indices.to_numpy()[1:]
    validation = validation_start(Settings.test_share, corpus.tokens)

    def convert(shard: Shard) -> tuple[Ints, ...]:
        lengths = shard.document_lengths()
        parts = np.select(
            [shard.places < Settings.test_share, shard.places >= validation], [TEST, HELD_OUT]
        )
        by_token = parts.astype(np.int8).repeat(lengths)
        return number_of_form[shard.tokens], by_token, lengths, shard.sources

    numbers, parts, lengths, sources = map(np.concatenate, zip(*corpus.map(convert), strict=True))
    offsets = offsets_of(lengths)
    spans = {int(sources[first]): (first, n) for first, n in zip(*runs(sources), strict=True)}
    texts = {}
    for source, (first, documents) in (spans | {None: (0, len(sources))}).items():
        span = slice(offsets[first], offsets[first + documents])
        own, own_parts = _as_stream(numbers[span]) if stream else (numbers[span], parts[span])
        texts[source] = Text(own, own_parts, keys.dictionary, int(documents))
    return texts


def _as_stream(numbers: Ints) -> tuple[Ints, Ints]:
    """One unbroken run, with test text at its end and held-out text before that."""
    numbers = np.insert(numbers[numbers != BREAK], 0, BREAK)
    test, held_out = min(_STREAM_TEST, len(numbers) // 6), min(_STREAM_HELD_OUT, len(numbers) // 3)
    sizes = [len(numbers) - held_out - test, held_out, test]
    return numbers, np.repeat(np.array([TRAINING, HELD_OUT, TEST], np.int8), sizes)
