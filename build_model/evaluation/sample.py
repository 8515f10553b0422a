"""Score a few documents with the whole model, and with each of its signals left out in turn."""

import numpy as np
import pandas as pd

from build_model.corpus.sampling import Questions
from build_model.evaluation.breakdown import outcomes
from build_model.evaluation.targets import TOP, Targets, ranks_in, tally
from nextword.arrays import Ints
from nextword.followers import NO_WORD
from nextword.forecast import TablesForecast
from nextword.model import Model
from nextword.scoring import token_probabilities

WITHOUT = "without "


def score_questions(
    model: Model, targets: Targets, asked: Questions
) -> tuple[dict[str, pd.DataFrame], pd.DataFrame]:
    """A mixture's tallies by name, if the model has one, and the outcome of each word."""
    shard, contexts, ends = asked.shard, asked.contexts, asked.contexts.ends
    # A word outside the vocabulary can be a hit too, once it has been typed.
    wanted = np.where(
        asked.answers > NO_WORD, asked.answers, targets.as_written[shard.tokens[ends]]
    )
    mixed = model.mixture.forecast(contexts) if model.mixture else None
    suggestions, shown = (mixed or TablesForecast(model.tables, contexts)).best(TOP)

    def by_token(suggestions: Ints) -> Ints:
        ranks = np.full(len(shard.tokens), TOP)
        ranks[ends] = ranks_in(suggestions, wanted)
        return ranks

    tallies = {}
    if model.mixture and mixed:
        p = token_probabilities(model.tables, contexts, mixed)
        tallies["mixture"] = tally(shard, targets, by_token(suggestions), p)
        for name in list(model.mixture.signals)[1:]:
            partial = by_token(mixed.without(name).best(TOP)[0])
            tallies[WITHOUT + name] = tally(shard, targets, partial, None)
    return tallies, outcomes(asked, shown, ranks_in(suggestions, wanted))
