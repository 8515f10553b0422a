"""The bounded stretch of tokens that a prediction may depend on."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from nextword.arrays import Ints
from nextword.passage import Passage
from nextword.tables import histories
from nextword.tokenizer import START_ID, Tokenizer, is_boundary, without_empty_sentences

LONGEST_TEXT = 4000  # characters before the caret that are ever looked at
LONGEST_CONTEXT = 160  # tokens
_SHORTEST_CUT_CONTEXT = 40
_USUALLY_ENOUGH_CHUNKS = LONGEST_CONTEXT + 4
_LONGEST_REMEMBERED_CHUNK = 200
_MULTIPLIERS = np.full(16, 0x9E3779B1, np.uint32).cumprod(dtype=np.uint32)


@dataclass(frozen=True)
class Contexts:
    """Places in a passage, in order. Context i is the tokens from `starts[i]` up to `ends[i]`."""

    passage: Passage
    ends: Ints

    @cached_property
    def history(self) -> Ints:
        """Each context's last three ids, as the tables see them."""
        low = max(0, self.ends[0] - 3)
        return histories(self.passage.ids[low : self.ends[-1]])[self.ends - (1 + low)]

    @cached_property
    def starts(self) -> Ints:
        """Where each context begins: with its document or, in a long one, at a sentence's start.

        Of the starts in reach, the one whose next few words hash highest wins. That depends on the
        text alone and changes only every 60 tokens or so, which lets work carry over between keys.
        """
        ids = self.passage.ids
        openings = np.flatnonzero(ids == START_ID)
        starts = openings[openings.searchsorted(self.ends) - 1]
        is_cut = self.ends - starts > LONGEST_CONTEXT
        if is_cut.any():
            hashes = np.convolve(ids, _MULTIPLIERS, "valid")
            priority = hashes >> 1 | is_boundary(ids[: len(hashes)]).astype(np.uint32) << 31
            earliest = self.ends[is_cut] - LONGEST_CONTEXT
            in_reach = sliding_window_view(priority, LONGEST_CONTEXT - _SHORTEST_CUT_CONTEXT)
            starts[is_cut] = earliest + in_reach[earliest].argmax(axis=1)
        return starts


class TailReader:
    """Tokenises only the end of a text, so that a novel costs no more than a paragraph."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenize = tokenizer.tokens
        self._remembered = lru_cache(maxsize=4096)(tokenizer.tokens)

    def tokens(self, text: str) -> list[str]:
        """`START`, then all the text's tokens, or more of its last ones than a context holds."""
        tail = text.rstrip(" \t")[-LONGEST_TEXT:].replace("\n", " \n ")
        chunks = tail.split(" ")
        if len(chunks) > _USUALLY_ENOUGH_CHUNKS:
            tokens = self._read(chunks[-_USUALLY_ENOUGH_CHUNKS:])
            if len(tokens) > LONGEST_CONTEXT + 2:
                return tokens
        return self._read(chunks)

    def _read(self, chunks: list[str]) -> list[str]:
        is_short = max(map(len, chunks)) <= _LONGEST_REMEMBERED_CHUNK
        read = self._remembered if is_short else self._tokenize
        return without_empty_sentences(chain.from_iterable(map(read, chunks)))
