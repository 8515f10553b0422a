"""The words that a model knows, and their uint16 ids."""

from collections.abc import Iterable
from functools import cached_property, lru_cache

import numpy as np
import pyarrow as pa

from nextword.arrays import Floats, Ints, Mask, as_numpy
from nextword.blocklist import Blocklist
from nextword.followers import NO_WORD
from nextword.tokenizer import UNKNOWN_ID, Tokenizer, case_shape

LARGEST_VOCABULARY = NO_WORD  # ids run up to the one that means "no word"

WORDS_SCHEMA = pa.schema(
    {
        "id": pa.uint16(),
        "word": pa.string(),
        "spelling": pa.string(),
        "count": pa.int64(),
        "suggest": pa.bool_(),
    }
)
CORRECTIONS_SCHEMA = pa.schema(
    {"written": pa.string(), "intended": pa.string(), "count": pa.int64(), "rule": pa.string()}
)


class Vocabulary:
    """Control tokens, then words and marks from the commonest down. A row's number is its id."""

    def __init__(
        self, table: pa.Table, corrections: pa.Table, tokenizer: Tokenizer, blocklist: Blocklist
    ) -> None:
        self.table = table
        self.corrections = corrections
        self.tokenizer = tokenizer
        self.blocklist = blocklist
        self.words: list[str] = table["word"].to_pylist()
        usual = zip(self.words, table["spelling"].to_pylist(), strict=True)
        # Most spellings are the word itself, and sharing those strings saves memory.
        self.spellings = [word if word == spelling else spelling for word, spelling in usual]
        self.counts: Ints = as_numpy(table["count"])
        self.can_suggest: Mask = np.array(table["suggest"].to_pylist())
        self.read = lru_cache(maxsize=4096)(self._read)
        self._ids = {word: number for number, word in enumerate(self.words)}
        for fix in corrections.select(["written", "intended"]).to_pylist():
            self._ids[fix["written"]] = self._ids[fix["intended"]]

    @cached_property
    def id_of_word(self) -> dict[str, int]:
        """Ids by folded word, with no spelling corrected."""
        return {word: number for number, word in enumerate(self.words)}

    @cached_property
    def is_word(self) -> Mask:
        """By id: a word, rather than a mark or a control token."""
        return np.array(list(map(self.tokenizer.is_word, self.words)))

    @cached_property
    def frequencies(self) -> Floats:
        """By id: the share of training tokens, never zero."""
        return (self.counts + 1) / (self.counts + 1).sum()

    @cached_property
    def can_suggest_identity(self) -> Mask:
        """`can_suggest`, carried on to `NO_WORD` and one entry more for all new words."""
        return np.concatenate([self.can_suggest, np.zeros(NO_WORD + 1 - len(self), bool), [True]])

    def __len__(self) -> int:
        return len(self.words)

    def ids(self, tokens: Iterable[str]) -> Ints:
        """Ids as the model was trained on them: any case, spelling corrected, the rest pooled."""
        return np.fromiter(map(self._read, tokens), np.uint32).astype(np.uint16)

    def _read(self, token: str) -> int:
        """A token's id and its case shape, as the low and high halves of one number."""
        return self._ids.get(self.tokenizer.fold(token), UNKNOWN_ID) | case_shape(token) << 16
