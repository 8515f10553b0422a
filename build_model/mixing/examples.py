"""Validation text as examples for the ranker."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import cycle

import numpy as np

from build_model.corpus.sampling import Questions
from build_model.work.threads import parallel_map
from nextword.arrays import Floats, Ints, Mask
from nextword.evidence import Evidence
from nextword.followers import NO_WORD
from nextword.signals.base import Signal
from nextword.tokenizer import UNKNOWN_ID
from nextword.vocabulary import Vocabulary

_WHOLE_PER_PARTIAL = 4
_NOISE_WORDS = 10


@dataclass(frozen=True)
class Examples:
    """Contexts and their words. Context i has the next `lengths[i]` rows of the other arrays.

    Its words are its candidates and, if the answer is not one, the answer and some random words.
    Those teach the ranker to score words that nothing proposed, which completion needs.
    """

    contexts: Floats
    lengths: Ints
    words: Floats  # float16, which halves the memory of a million contexts' candidates
    is_answer: Mask
    noise: Floats  # 0 for a candidate; otherwise how often chance alone would draw this word


def make_examples(
    asked: Iterable[Questions], signals: Mapping[str, Signal], vocabulary: Vocabulary
) -> list[Examples]:
    """Some text is used twice, once with a signal left out, so that the ranker can do without it.

    That is how the evaluation and the page can tell what each signal adds.
    """
    chances = vocabulary.frequencies**0.75 * vocabulary.can_suggest
    chances /= chances.sum()

    def examples(job: tuple[Questions, str | None]) -> list[Examples]:
        questions, left_out = job
        whole = Evidence.gather(signals, questions.contexts)
        versions = [whole, replace(whole, left_out=left_out)] if left_out else [whole]
        return [_examples(one, questions.answers, vocabulary, chances) for one in versions]

    gap = [None] * (_WHOLE_PER_PARTIAL - 1)
    turns = cycle(turn for name in list(signals)[1:] for turn in (name, *gap))
    return [one for some in parallel_map(examples, zip(asked, turns, strict=False)) for one in some]


def _examples(
    evidence: Evidence, answers: Ints, vocabulary: Vocabulary, chances: Floats
) -> Examples:
    candidates = evidence.candidates(vocabulary.can_suggest_identity)
    is_answer = candidates == answers[:, None]
    known = np.where(answers < NO_WORD, answers, UNKNOWN_ID)
    random = np.random.default_rng(answers[:8])
    others = np.column_stack(
        [known, random.choice(len(chances), (len(known), _NOISE_WORDS), p=chances)]
    )
    noise = _NOISE_WORDS * chances[others]
    was_missed = ~is_answer.any(axis=1) & vocabulary.can_suggest[known]
    is_wanted = was_missed[:, None] & (others[:, :, None] != candidates[:, None]).all(axis=2)
    words = np.hstack([candidates, np.where(is_wanted, others, NO_WORD)])
    is_word = words != NO_WORD
    return Examples(
        evidence.about_contexts(),
        is_word.sum(axis=1),
        evidence.about_words(words).astype(np.float16),
        np.hstack([is_answer, is_wanted & (np.arange(1 + _NOISE_WORDS) == 0)])[is_word],
        np.hstack([0 * candidates, noise], dtype=np.float32)[is_word],
    )
