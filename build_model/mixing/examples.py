"""Validation text as examples for the ranker."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import cycle

import numpy as np

from build_model.corpus.sampling import Questions
from build_model.parallel import parallel_map
from nextword.arrays import Floats, Ints, Mask
from nextword.evidence import Evidence
from nextword.followers import NO_WORD
from nextword.signals.base import Signal
from nextword.vocabulary import Vocabulary

_WHOLE_PER_PARTIAL = 4


@dataclass(frozen=True)
class Examples:
    """Contexts and their candidates. Context i has the next `lengths[i]` rows of `words`."""

    contexts: Floats
    lengths: Ints
    words: Floats  # float16, which halves the memory of a million contexts' candidates
    is_answer: Mask


def make_examples(
    asked: Iterable[Questions], signals: Mapping[str, Signal], vocabulary: Vocabulary
) -> list[Examples]:
    """Some text is used twice, once with a signal left out, so that the ranker can do without it.

    That is how the evaluation and the page can tell what each signal adds.
    """

    def examples(job: tuple[Questions, str | None]) -> list[Examples]:
        questions, left_out = job
        whole = Evidence.gather(signals, questions.contexts)
        versions = [whole, replace(whole, left_out=left_out)] if left_out else [whole]
        return [_examples(evidence, questions.answers, vocabulary) for evidence in versions]

    gap = [None] * (_WHOLE_PER_PARTIAL - 1)
    turns = cycle(turn for name in list(signals)[1:] for turn in (name, *gap))
    return [one for some in parallel_map(examples, zip(asked, turns, strict=False)) for one in some]


def _examples(evidence: Evidence, answers: Ints, vocabulary: Vocabulary) -> Examples:
    words = evidence.candidates(vocabulary.can_suggest_identity)
    is_word = words != NO_WORD
    return Examples(
        evidence.about_contexts(),
        is_word.sum(axis=1),
        evidence.about_words(words).astype(np.float16),
        (words == answers[:, None])[is_word],
    )
