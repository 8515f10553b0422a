"""Sample a continuation of a text."""

from collections.abc import Callable, Sequence

import numpy as np

from nextword.arrays import Floats
from nextword.context import LONGEST_CONTEXT
from nextword.model import Model
from nextword.tables import histories
from nextword.tokenizer import END, SpaceTokenizer

CHOICES = 200  # words are drawn from this many of the likeliest
_MARKS = {END: ".", "<comma>": ","}


def generate(
    model: Model,
    suggest: Callable[[list[str]], Sequence[tuple[str, float]]],
    tokens: list[str],
    words: int,
    temperature: float,
    seed: int | None,
) -> str:
    """Draw each word with chance in proportion to p^(1 / temperature). At 0, take the likeliest.

    The tables say how likely a full stop or a comma is, and words share the rest.
    """
    random, tokenizer = np.random.default_rng(seed), model.vocabulary.tokenizer
    marks = {END: "\n"} if isinstance(tokenizer, SpaceTokenizer) else _MARKS
    marks = {mark: shown for mark, shown in marks.items() if model.vocabulary.ids([mark])[0]}
    written: list[str] = []
    while words > 0:
        options, weights = zip(*suggest(tokens), strict=True)
        p = np.array(weights) / sum(weights)
        if written and written[-1] not in marks.values():
            rows = model.tables.rows(histories(model.vocabulary.ids(tokens[-3:]))[-1:])
            of_marks = model.tables.probabilities(rows, model.vocabulary.ids(marks)[None])[0]
            options, p = (*options, *marks), np.concatenate([p * (1 - of_marks.sum()), of_marks])
        token = options[_draw(p, temperature, random)]
        tokens = [tokens[0], *tokens[1:][-2 * LONGEST_CONTEXT :], token]
        written.append(marks.get(token, f" {token}"))
        words -= token not in marks
    return "".join(written).replace("\n ", "\n").lstrip()


def _draw(p: Floats, temperature: float, random: np.random.Generator) -> int:
    """The Gumbel trick: the highest of log p + temperature × noise has just the chances wanted."""
    return int(np.argmax(np.log(p) + temperature * random.gumbel(size=len(p))))
