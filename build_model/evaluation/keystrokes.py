"""Keystrokes saved by someone who takes each word as soon as it is among the five suggestions.

Typed in full, a word costs its letters and a space. A choice costs one key and adds the space.
Capitals and punctuation are not counted either way.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from build_model.corpus.shards import Shard
from build_model.evaluation.summary import interval
from build_model.evaluation.targets import TOP
from nextword.arrays import offsets_of
from nextword.context import LONGEST_CONTEXT
from nextword.predictor import Predictor
from nextword.tokenizer import LONGEST_WORD, START


def words_in_context(predictor: Predictor, tokens: list[str]) -> Iterator[tuple[list[str], str]]:
    """Each word of a document, after the tokens that the predictor would read before it."""
    for at, token in enumerate(tokens):
        if predictor.model.vocabulary.tokenizer.is_word(token):
            yield [START, *tokens[max(1, at - LONGEST_CONTEXT - 2) : at]], token


def keys_to_type(predictor: Predictor, before: list[str], word: str) -> int:
    """How many keys one word takes."""
    fold = predictor.model.vocabulary.tokenizer.fold
    wanted = {fold(word), fold(word.upper())}
    for typed in range(min(len(word), LONGEST_WORD)):
        if any(fold(s.word) in wanted for s in predictor.suggest(before, word[:typed], TOP)):
            return typed + 1
    return len(word) + 1


def keystrokes_saved(predictor: Predictor, documents: Shard, forms: list[str]) -> dict[str, Any]:
    """The share of keys saved, its interval, and on how many words."""
    tallies = []
    for numbers in np.split(documents.tokens, offsets_of(documents.document_lengths())[1:-1]):
        words = list(words_in_context(predictor, [forms[number] for number in numbers]))
        pressed = sum(keys_to_type(predictor, before, word) for before, word in words)
        tallies.append((len(words), sum(len(word) + 1 for _, word in words), pressed))
    counts, in_full, with_help = np.array(tallies, float).T
    return {
        "keystrokes_saved": float(1 - with_help.sum() / in_full.sum()),
        "keystrokes_saved_interval": interval(in_full - with_help, in_full),
        "keystroke_words": int(counts.sum()),
    }
