"""Text in, suggestions out."""

from collections.abc import Iterable
from copy import copy
from functools import lru_cache, partial
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from nextword.arrays import Floats, Ints
from nextword.completion import Completer
from nextword.context import LONGEST_CONTEXT, LONGEST_TEXT, TailReader
from nextword.errors import NextwordError
from nextword.explanation import Explanation, explain
from nextword.folder import shipped_model
from nextword.generation import CHOICES, generate
from nextword.model import Model
from nextword.outlook import Outlook
from nextword.personal import Writing
from nextword.scoring import Score, score
from nextword.tokenizer import normalize

_REMEMBERED_OUTLOOKS = 128  # a word's letters all share one, and so does the space before them


class Suggestion(NamedTuple):
    """A word, as it should be written here, and its probability."""

    word: str
    probability: float


class Predictor:
    """Suggests words from a model. An answer depends on the text alone."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._reader = TailReader(model.vocabulary.tokenizer)
        self._completer = Completer(model.vocabulary)
        self._listen_to(None, _REMEMBERED_OUTLOOKS)

    @classmethod
    def load(
        cls, path: str | PathLike[str] | None = None, tables_only: bool = False
    ) -> "Predictor":
        """The model in a folder, or the shipped one. `tables_only` gives plain Kneser-Ney."""
        return cls(Model.load(shipped_model() if path is None else Path(path), tables_only))

    def adapted_to(self, writing: str) -> "Predictor":
        """A predictor that sounds like the author of `writing`. This one is left as it is."""
        adapted = copy(self)
        adapted._listen_to(Writing(writing, self.model.vocabulary), remembered=4)
        return adapted

    def predict(
        self, text: str, k: int = 5, among: Iterable[str] | None = None
    ) -> list[Suggestion]:
        """The `k` likeliest words after `text`, with or without a final space, best first.

        With `among`, all of those words instead, and no others.
        """
        tokens = self._reader.tokens(text)
        if among is None:
            return self.suggest(tokens, "", k)
        ranked = [Suggestion(word, self._chance_of(word, tokens)) for word in dict.fromkeys(among)]
        return sorted(ranked, key=lambda suggestion: -suggestion.probability)

    def complete(self, text: str, k: int = 5) -> list[Suggestion]:
        """Up to `k` whole words to replace the one being typed. After a space, as `predict`."""
        tail = text[-LONGEST_TEXT:]
        typed = self.model.vocabulary.tokenizer.unfinished_word(tail)
        if not typed and tail[-1:].isalnum():  # the end of a link, a handle or a number
            return []
        return self.suggest(self._reader.tokens(text[: len(text) - len(typed)]), typed, k)

    def suggest(self, tokens: list[str], typed: str, k: int) -> list[Suggestion]:
        """`predict` and `complete` for ready tokens, and the letters of the next word so far."""
        if k < 0:
            raise ValueError(f"k is a number of words and cannot be {k}")
        outlook = self._outlook(tuple(tokens))
        if typed:
            letters = normalize(typed).replace("İ", "i").lower()
            words, p = self._completer.complete(letters, outlook, k)
        else:
            words, p = self._best(outlook, k)
        return list(map(Suggestion, self._write(outlook, words, typed), p.tolist()))

    def explain(self, text: str, k: int = 5) -> list[Explanation]:
        """For each of `predict`'s words, what each n-gram order and each signal gave to it."""
        outlook = self._outlook(tuple(self._reader.tokens(text)))
        words, _ = self._best(outlook, k)
        return explain(self.model, outlook, words, self._write(outlook, words, ""))

    def score(self, text: str) -> Score:
        """The log-probability of `text` and of each of its tokens, and its perplexity."""
        return score(self.model, text)

    def generate(
        self, text: str = "", words: int = 30, *, seed: int | None = None, temperature: float = 1.0
    ) -> str:
        """A sampled continuation of `text`, without `text` itself."""
        if not temperature >= 0:
            raise ValueError(f"temperature cannot be {temperature}")
        suggest = partial(self.suggest, typed="", k=CHOICES)
        return generate(self.model, suggest, self._reader.tokens(text), words, temperature, seed)

    def _chance_of(self, candidate: str, before: list[str]) -> float:
        """The product over its words, since a candidate such as "well-known" has several."""
        vocabulary, chance = self.model.vocabulary, 1.0
        tokens = vocabulary.tokenizer.tokens(candidate)
        if not any(map(vocabulary.tokenizer.is_word, tokens)):
            raise NextwordError(f"{candidate!r} is not a word, so it cannot be ranked.")
        for at, token in enumerate(tokens):
            if vocabulary.tokenizer.is_word(token):
                chance *= self._outlook((*before, *tokens[:at])).probability(token)
        return chance

    def _listen_to(self, writing: Writing | None, remembered: int) -> None:
        model = self.model  # not self, or the cache would keep a forgotten sample alive
        self._outlook = lru_cache(remembered)(lambda tokens: Outlook(model, list(tokens), writing))

    def _best(self, outlook: Outlook, k: int) -> tuple[Ints, Floats]:
        words, p = outlook.forecast.best(min(k, len(self.model.vocabulary) + LONGEST_CONTEXT))
        is_word = p > 0
        return words[is_word], p[is_word]

    def _write(self, outlook: Outlook, words: Ints, typed: str) -> list[str]:
        ids = words.tolist()
        usual = list(map(outlook.spelling, ids))
        return self.model.casing.write(outlook.passage, typed, ids, usual)
