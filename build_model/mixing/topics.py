"""Topics by hard EM: give each document to the topic that explains it best, count, and repeat."""

import numpy as np

from build_model.corpus.shards import Corpus
from nextword.arrays import Floats, Ints, offsets_of
from nextword.signals.topics import STEP
from nextword.vocabulary import Vocabulary
from nextword.weights import Weights

_TOPICS, _ROUNDS = 24, 8
_TOKENS = 10_000_000  # are enough to learn from
_VOTING_WORDS = 8000  # a rarer word would only hold its few documents where they are
_SMOOTHING = 0.04  # each topic starts with this share of the text, spread as the whole text is
_DOCUMENTS_AT_ONCE = 5000


def learn_topics(corpus: Corpus, id_of_form: Ints, vocabulary: Vocabulary) -> Weights:
    """The arrays of `nextword.signals.topics`."""
    some = corpus.sample(_TOKENS).joined()
    sample = some.take(some.shuffled_order())
    ids, lengths = id_of_form[sample.tokens].astype(np.intp), sample.document_lengths()
    offsets = offsets_of(lengths)
    expected = vocabulary.frequencies[:, None]

    def log_lifts(topics: Ints) -> Floats:
        cells = ids * _TOPICS + topics.repeat(lengths)
        counts = np.bincount(cells, minlength=len(vocabulary) * _TOPICS).reshape(-1, _TOPICS)
        smoothed = counts + _SMOOTHING * len(ids) * expected
        return np.log(smoothed / smoothed.sum(axis=0) / expected).astype(np.float32)

    topics = np.arange(len(lengths)) % _TOPICS
    for _ in range(_ROUNDS):
        votes = log_lifts(topics)
        votes[_VOTING_WORDS:] = 0
        for first in range(0, len(topics), _DOCUMENTS_AT_ONCE):
            edges = offsets[first : first + _DOCUMENTS_AT_ONCE + 1]
            totals = np.add.reduceat(
                votes.take(ids[edges[0] : edges[-1]], axis=0), edges[:-1] - edges[0]
            )
            topics[first : first + _DOCUMENTS_AT_ONCE] = totals.argmax(axis=1)
    return {
        "log_lifts": np.rint(log_lifts(topics) / STEP).clip(-127, 127).astype(np.int8),
        "log_priors": np.log1p(np.bincount(topics, minlength=_TOPICS)).astype(np.float32),
    }
