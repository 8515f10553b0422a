"""All that is known after one text. It is kept between keys, while the next word is typed."""

from functools import cached_property

import numpy as np

from nextword.arrays import Ints
from nextword.context import Contexts
from nextword.followers import NO_WORD
from nextword.forecast import Forecast, TablesForecast
from nextword.mixture import MixedForecast
from nextword.model import Model
from nextword.passage import Passage
from nextword.personal import Writing
from nextword.tokenizer import UNKNOWN_ID
from nextword.typos import NewWords


class Outlook:
    """`forecast` is the last of up to three layers: the tables, the mixture, the writer's own."""

    def __init__(self, model: Model, tokens: list[str], writing: Writing | None) -> None:
        self._model, self._writing = model, writing
        self.passage = Passage.of(tokens, model.vocabulary, writing.identities if writing else {})
        self.contexts = Contexts(self.passage, np.array([len(tokens)]))
        self.mixed: MixedForecast | None = None
        if model.mixture:
            self.mixed = model.mixture.forecast(self.contexts)
        self.general: Forecast = self.mixed or self.tables
        self.forecast = writing.adapt(self.general, self.contexts) if writing else self.general

    @cached_property
    def tables(self) -> TablesForecast:
        """What the tables alone expect."""
        return TablesForecast(self._model.tables, self.contexts)

    @cached_property
    def expected(self) -> Ints:
        """Words that something in the context points to, however rare they are."""
        parts = [self._in_context]
        if self.mixed:
            parts.append(self.mixed.candidates[0])
        if self._writing:
            parts.append(self._writing.words)
        return np.concatenate(parts)

    @cached_property
    def new_words(self) -> list[NewWords]:
        """The words outside the vocabulary that may be suggested here."""
        in_reach = set(self._in_context.tolist())
        typed = {word: n for word, n in self.passage.new_words.items() if n in in_reach}
        return [NewWords(typed), *([self._writing.new_words] if self._writing else [])]

    @property
    def _in_context(self) -> Ints:
        return self.passage.identities[self.contexts.starts[0] :]

    def probability(self, word: str) -> float:
        """Of any word. One that is unknown and has not been typed has a rare word's share."""
        vocabulary = self._model.vocabulary
        new = self.passage.new_words | (self._writing.identities if self._writing else {})
        identity = new.get(vocabulary.tokenizer.fold(word), vocabulary.ids([word])[0])
        asked = np.array([[identity]], np.int64)
        if identity != UNKNOWN_ID:
            return float(self.forecast.probabilities(asked)[0, 0])
        return float(self.tables.probabilities(asked)[0, 0] / max(vocabulary.counts[UNKNOWN_ID], 1))

    def spelling(self, identity: int) -> str:
        """A word's usual spelling or, for a new word, the one that it was last typed with."""
        if identity < NO_WORD:
            return self._model.vocabulary.spellings[identity]
        if self._writing and identity in self._writing.spellings:
            return self._writing.spellings[identity]
        return self.passage.tokens[np.flatnonzero(self.passage.identities == identity)[-1]]
