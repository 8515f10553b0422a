"""Text in, suggestions out."""

from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np

from nextword.context import LONGEST_CONTEXT, Contexts, TailReader
from nextword.folder import shipped_model
from nextword.model import Model
from nextword.passage import Passage

_TABLES_REACH = 8  # tokens: three for the tables, and a few marks between them and a full stop


class Suggestion(NamedTuple):
    """A word, as it should be written here, and its probability."""

    word: str
    probability: float


class Predictor:
    """Suggests words from a model. An answer depends on the text alone."""

    def __init__(self, model: Model) -> None:
        self.model = model
        reach = LONGEST_CONTEXT if model.mixture else _TABLES_REACH
        self._reader = TailReader(model.vocabulary.tokenizer, reach)

    @classmethod
    def load(
        cls, path: str | PathLike[str] | None = None, tables_only: bool = False
    ) -> "Predictor":
        """The model in a folder, or the shipped one. `tables_only` gives plain Kneser-Ney."""
        return cls(Model.load(shipped_model() if path is None else Path(path), tables_only))

    def predict(self, text: str, k: int = 5) -> list[Suggestion]:
        """The `k` likeliest words after `text`, with or without a final space, best first."""
        if k < 0:
            raise ValueError(f"k is a number of words and cannot be {k}")
        model, vocabulary = self.model, self.model.vocabulary
        k = min(k, len(vocabulary) + LONGEST_CONTEXT)
        tokens = self._reader.tokens(text)
        passage = Passage.of(tokens, vocabulary)
        contexts = Contexts.at(passage, np.array([len(tokens)]))
        if model.mixture:
            words, p = model.mixture.forecast(contexts).best(k)
        else:
            words, p = model.tables.best(model.tables.rows(contexts.history), k)
        found = p[0] > 0
        usual = [passage.spelling(word, vocabulary) for word in words[0, found].tolist()]
        return list(map(Suggestion, model.casing.write(tokens, usual), p[0, found].tolist()))
