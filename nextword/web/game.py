"""Shannon's guessing game (1951): the visitor and the model guess a text from the same history."""

import re
from collections import Counter
from dataclasses import dataclass, field
from math import log2
from string import ascii_lowercase

from nextword.errors import NextwordError
from nextword.predictor import Predictor
from nextword.tokenizer import normalize

LONGEST_PASSAGE = 2000  # characters
SPACE = " "
_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*")
_FEWEST_WORDS = 5
_WORDS_WEIGHED = 300


@dataclass
class Game:
    """A player's score for a word or letter is the guess that got it, or `tries` + 1 for none."""

    predictor: Predictor
    passage: str
    by_letter: bool
    history: int  # how many earlier words both players see
    yours: list[int] = field(default_factory=list)
    models: list[int] = field(default_factory=list)
    wrong: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.passage = " ".join(normalize(self.passage).split())[:LONGEST_PASSAGE]
        self._words = list(_WORD.finditer(self.passage))
        if len(self._words) < _FEWEST_WORDS:
            raise NextwordError(f"A passage needs at least {_FEWEST_WORDS} words.")
        # Each turn is a word's number, how many of its letters are known, and the answer.
        self.turns = [
            (number, at, answer.lower())
            for number, word in enumerate(self._words)
            for at, answer in enumerate([*word[0], SPACE] if self.by_letter else [word[0]])
        ]
        self.alphabet = sorted({*ascii_lowercase, *(answer for *_, answer in self.turns)})

    @property
    def tries(self) -> int:
        """How many guesses a player has."""
        return len(self.alphabet) if self.by_letter else 5

    @property
    def is_over(self) -> bool:
        """Whether the whole passage has been guessed."""
        return len(self.yours) == len(self.turns)

    def visible(self) -> tuple[str, str]:
        """The history, and the letters of the present word so far."""
        number, letters, _ = self.turns[len(self.yours)]
        word = self._words[number]
        if number <= self.history:
            return self.passage[: word.start()], word[0][:letters]
        first = self._words[number - self.history].start()
        return "… " + self.passage[first : word.start()], word[0][:letters]

    def guess(self, guess: str | None) -> None:
        """Take the visitor's guess, or None if they give up."""
        if self.is_over:
            return
        answer = self.turns[len(self.yours)][-1]
        if guess is not None:
            guess = normalize(guess).strip().lower()[: 1 if self.by_letter else 64] or SPACE
        if guess is not None and guess != answer:
            self.wrong += [] if guess in self.wrong else [guess]
            if len(self.wrong) < self.tries:
                return
        guesses = self._models_guesses()[: self.tries]
        self.models.append(guesses.index(answer) + 1 if answer in guesses else self.tries + 1)
        self.yours.append(len(self.wrong) + 1 if guess == answer else self.tries + 1)
        self.wrong = []

    def _models_guesses(self) -> list[str]:
        before, letters = self.visible()
        if not self.by_letter:
            return [word.lower() for word, _ in self.predictor.predict(before, self.tries)]
        ask = self.predictor.complete if letters else self.predictor.predict
        chances = Counter(dict.fromkeys(self.alphabet, 0))
        for word, probability in ask(before + letters, _WORDS_WEIGHED):
            if word.lower().startswith(letters.lower()):
                chances.update({(word.lower() + SPACE)[len(letters)]: probability})
        return [letter for letter, _ in chances.most_common() if letter in self.alphabet]

    def entropy_bounds(self, scores: list[int]) -> tuple[float, float]:
        """Shannon's bounds in bits, with q(r) the share of turns won at guess r:

            Σ r (q(r) - q(r+1)) log2 r  ≤  H  ≤  -Σ q(r) log2 q(r)

        A turn that was never won counts as one more guess below, and as a blind choice above.
        """
        counts = Counter(scores)
        q = [*sorted((count / len(scores) for count in counts.values()), reverse=True), 0]
        lower = sum(r * (q[r - 1] - q[r]) * log2(r) for r in range(1, len(q)))
        choices = len(self.alphabet) if self.by_letter else len(self.predictor.model.vocabulary)
        blind = counts[self.tries + 1] / len(scores) * log2(choices)
        return lower, blind + sum(share * log2(1 / share) for share in q[:-1])
