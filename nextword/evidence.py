"""Pool the signals' proposals into candidates, and their features into the ranker's input."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from nextword.arrays import Floats, Ints, Mask
from nextword.context import Contexts
from nextword.followers import NO_WORD
from nextword.signals.base import Opinion, Signal


@dataclass(frozen=True)
class Evidence:
    """What every signal makes of n contexts. A signal that is `left_out` gives zeros instead."""

    opinions: Mapping[str, Opinion]
    left_out: str | None = None

    @classmethod
    def gather(cls, signals: Mapping[str, Signal], contexts: Contexts) -> "Evidence":
        """Consult each signal once."""
        return cls({name: signal.consult(contexts) for name, signal in signals.items()})

    def candidates(self, can_suggest: Mask) -> Ints:
        """Each context's distinct proposals in order of id, padded at the end with `NO_WORD`."""
        proposals = [o.proposals for name, o in self.opinions.items() if name != self.left_out]
        words = np.concatenate(proposals, axis=1, dtype=np.int64)
        words.sort()
        usable = can_suggest.take(words, mode="clip")
        usable[:, 1:] &= words[:, 1:] != words[:, :-1]
        lengths = usable.sum(axis=1, keepdims=True)
        candidates = np.full((len(words), lengths.max()), NO_WORD)
        candidates[np.arange(candidates.shape[1]) < lengths] = words[usable]
        return candidates

    def about_contexts(self) -> Floats:
        """(n, features), which end by saying which signal, if any, is left out."""
        parts = self._blank(
            {name: opinion.about_context for name, opinion in self.opinions.items()}
        )
        is_out = np.array([[name == self.left_out for name in self.opinions]])
        return np.concatenate([*parts, is_out.repeat(len(parts[0]), 0)], axis=1, dtype=np.float32)

    def about_words(self, words: Ints) -> Floats:
        """(words that are not padding, features)."""
        parts = self._blank({name: o.about_words(words) for name, o in self.opinions.items()})
        return np.concatenate(parts, axis=1, dtype=np.float32).swapaxes(1, 2)[words != NO_WORD]

    def _blank(self, parts: Mapping[str, Floats]) -> list[Floats]:
        return [0 * part if name == self.left_out else part for name, part in parts.items()]
