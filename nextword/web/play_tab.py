"""The Play tab's side of the server: one visitor's moves in, what to show out."""

import random
from pathlib import Path
from typing import Any

from htmltools import Tag

from nextword.errors import NextwordError
from nextword.predictor import Predictor
from nextword.web.charts import bar_chart
from nextword.web.game import LONGEST_PASSAGE, SPACE, Game

_PASSAGES = (Path(__file__).parent / "passages.txt").read_text("utf-8").splitlines()


class PlayTab:
    """The passage stays on the server, so that the browser cannot give it away."""

    def __init__(self, predictor: Predictor) -> None:
        self._predictor = predictor
        self._game: Game | None = None
        self._dealt = random.randrange(len(_PASSAGES))

    def move(self, message: object) -> dict[str, Any] | None:
        """The view after a move, or None if the message is no move."""
        match message:
            case {"letters": bool(letters), "history": int(history), "passage": str(own)}:
                self._dealt += 1
                passage = (
                    own[: 2 * LONGEST_PASSAGE].strip() or _PASSAGES[self._dealt % len(_PASSAGES)]
                )
                try:
                    self._game = Game(self._predictor, passage, letters, max(0, history))
                except NextwordError as error:
                    return {"problem": str(error)}
            case {"guess": str() | None as guess} if self._game:
                self._game.guess(guess and guess[:LONGEST_PASSAGE])
            case _:
                return None
        return _view(self._game) if self._game else None


def _view(game: Game) -> dict[str, Any]:
    players = {"You": game.yours, "The model": game.models}
    return {
        "visible": game.passage if game.is_over else "".join(game.visible()),
        "over": game.is_over,
        "letters": game.by_letter,
        "progress": f"{len(game.yours)} of {len(game.turns)}",
        "status": _status(game),
        "charts": "".join(
            str(_chart(game, name, scores)) for name, scores in players.items() if scores
        ),
    }


def _status(game: Game) -> str:
    def quoted(guess: str) -> str:
        return "a space" if guess == SPACE else f"“{guess}”"

    def result(score: int) -> str:
        return "missed it" if score > game.tries else f"took {score} guess{'es' * (score > 1)}"

    if game.wrong:
        left = game.tries - len(game.wrong)
        return f"Not {', '.join(map(quoted, game.wrong))}. Guesses left: {left}."
    if not game.yours:
        return (
            "Guess a letter, or a space for the end of a word."
            if game.by_letter
            else "Guess the first word."
        )
    answer = quoted(game.turns[len(game.yours) - 1][-1])
    return f"It was {answer}. You {result(game.yours[-1])}; the model {result(game.models[-1])}."


def _chart(game: Game, player: str, scores: list[int]) -> Tag:
    counts = {f"guess {n}": scores.count(n) for n in range(1, 6)}
    if game.by_letter:
        counts["a later guess"] = sum(5 < score <= game.tries for score in scores)
    counts["missed"] = scores.count(game.tries + 1)
    lower, upper = game.entropy_bounds(scores)
    note = f"Entropy: {lower:.1f} to {upper:.1f} bits a {'letter' if game.by_letter else 'word'}."
    return bar_chart(player, note, [(name, n, str(n)) for name, n in counts.items()])
