"""How likely a text is, token by token."""

from typing import NamedTuple

import numpy as np

from nextword.arrays import Floats
from nextword.context import LONGEST_CONTEXT, Contexts
from nextword.mixture import MixedForecast
from nextword.model import Model
from nextword.passage import Passage
from nextword.tables import Tables, histories
from nextword.tokenizer import END, START, UNKNOWN_ID, without_empty_sentences

_TOKENS_AT_ONCE = 2000


class TokenScore(NamedTuple):
    """A word, mark or sentence end. One that is not `known` has the whole pool's probability."""

    token: str
    log10_probability: float
    known: bool


class Score(NamedTuple):
    """A text's tokens, the sum of their log-probabilities, and 10 to minus their mean."""

    tokens: list[TokenScore]
    log10_probability: float
    perplexity: float
    model: str  # "mixture" or "tables"


def token_probabilities(tables: Tables, contexts: Contexts, mixed: MixedForecast | None) -> Floats:
    """For each token of a passage. The words at `contexts.ends` are scored by `mixed`, if given."""
    ids, words = contexts.passage.ids, contexts.ends
    p = np.ones(len(ids))
    p[1:] = tables.probabilities(tables.rows(histories(ids[:-1])), ids[1:, None])[:, 0]
    if mixed:
        p[words] = mixed.token_probabilities(ids[words], p[words])
    return p


def score(model: Model, text: str) -> Score:
    """As `evaluate` scores a document: closed by a sentence end, if it has none."""
    tokenizer = model.vocabulary.tokenizer
    tokens = without_empty_sentences([*tokenizer.tokens(text), END])[1:] or [END]
    scores: list[TokenScore] = []
    for start in range(0, len(tokens), _TOKENS_AT_ONCE):
        earlier, own = (
            tokens[max(0, start - LONGEST_CONTEXT - 2) : start],
            tokens[start : start + _TOKENS_AT_ONCE],
        )
        passage, first = Passage.of([START, *earlier, *own], model.vocabulary, {}), 1 + len(earlier)
        contexts = Contexts(passage, first + np.flatnonzero(list(map(tokenizer.is_word, own))))
        mixed = model.mixture.forecast(contexts) if model.mixture and len(contexts.ends) else None
        log_p = np.log10(token_probabilities(model.tables, contexts, mixed)[first:])
        scores += map(TokenScore, own, log_p.tolist(), (passage.ids[first:] != UNKNOWN_ID).tolist())
    total = sum(token.log10_probability for token in scores)
    return Score(
        scores, total, 10 ** (-total / len(scores)), "mixture" if model.mixture else "tables"
    )
