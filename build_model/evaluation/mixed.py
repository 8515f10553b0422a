"""Score documents with the whole mixture, and with each of its signals left out in turn."""

import numpy as np
import pandas as pd

from build_model.corpus.sampling import Questions
from build_model.evaluation.targets import TOP, Targets, ranks_in, tally
from nextword.arrays import Floats, Ints
from nextword.followers import NO_WORD
from nextword.mixture import Mixture
from nextword.tables import histories

WITHOUT = "without "


def score_mixture(
    mixture: Mixture, targets: Targets, asked: Questions
) -> tuple[dict[str, pd.DataFrame], Floats, Ints]:
    """Tallies by name, each suggestion's shown probability, and the rank of each answer."""
    shard, ends, ids = asked.shard, asked.contexts.ends, asked.contexts.passage.ids
    # A word outside the vocabulary can be a hit too, once it has been typed.
    wanted = np.where(
        asked.answers > NO_WORD, asked.answers, targets.as_written[shard.tokens[ends]]
    )

    def by_token(suggestions: Ints) -> Ints:
        ranks = np.full(len(ids), TOP)
        ranks[ends] = ranks_in(suggestions, wanted)
        return ranks

    forecast, tables = mixture.forecast(asked.contexts), mixture.tables
    p = np.ones(len(ids))
    p[1:] = tables.probabilities(tables.rows(histories(ids[:-1])), ids[1:, None])[:, 0]
    p[ends] = forecast.token_probabilities(ids[ends], p[ends])
    suggestions, shown = forecast.best(TOP)
    ranks = by_token(suggestions)
    tallies = {"mixture": tally(shard, targets, ranks, p)}
    for name in list(mixture.signals)[1:]:
        partial = by_token(forecast.without(name).best(TOP)[0])
        tallies[WITHOUT + name] = tally(shard, targets, partial, None)
    return tallies, shown, ranks[ends]
