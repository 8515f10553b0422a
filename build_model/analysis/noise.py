"""How conditional entropy moves as characters or words are replaced at random."""

from collections.abc import Callable
from typing import Any

import numpy as np

from build_model.analysis.ngrams import conditional_bits
from build_model.analysis.text import BREAK, Text
from build_model.ngrams.tallies import count_keys
from nextword.arrays import Ints, offsets_of

CHANCES = (0.00001, 0.0001, 0.001, 0.01, 0.05, 0.1)
_RUNS = 10
_LONGEST_TEXT = 500_000  # tokens, from the start


def noise_figures(text: Text) -> dict[str, Any]:
    """The least, mean and greatest entropy of ten seeded runs, for each chance of replacement."""
    numbers = text.numbers[:_LONGEST_TEXT]
    is_word = numbers != BREAK
    is_pair = np.diff(np.flatnonzero(is_word)) == 1
    used, words = np.unique(numbers[is_word], return_inverse=True)
    spellings: list[str] = text.words.take(used).to_pylist()

    def entropy(words: Ints) -> float:
        pairs = (words[:-1] << 32 | words[1:])[is_pair]
        return conditional_bits(*count_keys([pairs])) / max(len(pairs), 1)

    def replace_words(chance: float, random: np.random.Generator) -> Ints:
        others = random.integers(len(used), size=len(words))
        return np.where(random.random(len(words)) < chance, others, words)

    figures: dict[str, Any] = {"words_used": len(words), "clean": entropy(words)}
    for kind, spoil in (
        ("characters", _character_noise(words, spellings)),
        ("words", replace_words),
    ):
        runs = [
            [entropy(spoil(c, np.random.default_rng(seed))) for seed in range(_RUNS)]
            for c in CHANCES
        ]
        figures[kind] = [
            {"chance": chance, "least": min(some), "mean": sum(some) / _RUNS, "greatest": max(some)}
            for chance, some in zip(CHANCES, runs, strict=True)
        ]
    return figures


def _character_noise(
    words: Ints, spellings: list[str]
) -> Callable[[float, np.random.Generator], Ints]:
    offsets = offsets_of(np.array(list(map(len, spellings)))[words])
    clean = np.frombuffer("".join(spellings[word] for word in words).encode("utf-32-le"), "<u4")
    alphabet, known = np.unique(clean), {word: number for number, word in enumerate(spellings)}

    def replace(chance: float, random: np.random.Generator) -> Ints:
        at = np.flatnonzero(random.random(len(clean)) < chance)
        characters = clean.copy()
        characters[at] = random.choice(alphabet, len(at))
        spoilt, numbers, noisy = characters.tobytes().decode("utf-32-le"), dict(known), words.copy()
        changed = np.unique(offsets.searchsorted(at, "right") - 1)
        spans = zip(offsets[changed].tolist(), offsets[changed + 1].tolist(), strict=True)
        noisy[changed] = [
            numbers.setdefault(spoilt[start:end], len(numbers)) for start, end in spans
        ]
        return noisy

    return replace
