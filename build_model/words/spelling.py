"""Correct training text where, and only where, the writer's intent is clear.

Apart from a language's short list, all the evidence is the corpus's own, so no language is bent
toward another.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np

from build_model.corpus.shards import Corpus, Shard
from build_model.ngrams.tallies import count_keys, counts_in
from build_model.words.census import Census
from nextword.arrays import Floats, Ints, Mask
from nextword.tokenizer import END

_STRETCH = re.compile(r"(.)\1\1+")
_RUN = re.compile(r"(.)\1+")
_VOWELS = "aeiou"
_CLEAR_LEAD = 50  # times commoner than any other reading
_SENTENCES_PER_USE = {2: 5_000, 3: 5_000, 4: 20_000, 5: 200_000}  # by the length of a reading
_SENTENCES_PER_EVERYDAY_USE = 500
_COMMON = 100  # occurrences, for a word's slips to be looked for
_FEWEST_SLIPS = 3  # occurrences, for their neighbours to be evidence
_SLIP_RARITY = 50  # times rarer than the word that it misspells
_SAME_COMPANY = 0.8  # nats per neighbour


class Correction(NamedTuple):
    """What a spelling is counted as, and which rule says so."""

    intended: str
    rule: str


def find_corrections(
    corpus: Corpus, census: Census, listed: Mapping[str, str]
) -> dict[str, Correction]:
    """Corrections by the folded word as written. No intended word is itself corrected."""
    counts = dict(zip(census.keys, census.counts.tolist(), strict=True))
    spellings = dict(zip(census.keys, census.spellings, strict=True))
    found = {word: Correction(to, "slip") for word, to in _slips(corpus, census, counts).items()}
    for word in filter(_STRETCH.search, census.keys):
        if counts[word] and (to := _unstretch(word, counts, spellings)):
            found[word] = Correction(to, "stretched")
    found |= {word: Correction(to, "listed") for word, to in listed.items() if counts.get(word)}
    return {word: fix for word, fix in found.items() if fix.intended.lower() not in found}


def _unstretch(word: str, counts: Mapping[str, int], spellings: Mapping[str, str]) -> str | None:
    """The one word that "sooooo" can be. "Toooo" has two, and "www" and "VIII" are no stretch."""
    parts = _RUN.split(word)
    stretched = parts[1::2]
    # No language writes a letter four times running, but acronyms and compounds have three.
    is_sure = any(letter * 4 in word for letter in stretched)
    if len(set(word)) == 1 or len(stretched) > 6 or not (is_sure or spellings[word] == word):
        return None
    readings = []
    for lengths in product((1, 2), repeat=len(stretched)):
        parts[1::2] = [letter * length for letter, length in zip(stretched, lengths, strict=True)]
        readings.append("".join(parts))
    best, rival, *_ = sorted(readings, key=lambda reading: -counts.get(reading, 0))
    support, rival_support = counts.get(best, 0), counts.get(rival, 0)
    # Almost any few letters turn up somewhere, so a short reading must be a common, ordinary word.
    is_word = support > counts[END] / _SENTENCES_PER_USE[min(len(best), 5)]
    is_name = len(best) <= 4 and support >= _COMMON and spellings[best] != best
    is_unrivalled = rival_support < max(_COMMON, counts[END] / _SENTENCES_PER_EVERYDAY_USE)
    doubt = rival_support if is_sure else max(5 * rival_support, counts[word])
    is_clear = is_unrivalled and support >= _CLEAR_LEAD * doubt
    return best if is_word and is_clear and not is_name else None


def _slips(corpus: Corpus, census: Census, counts: Mapping[str, int]) -> dict[str, str]:
    """Rare lower-case spellings, one slip from one common word, that keep its company."""
    readings = defaultdict(set)
    for row in np.flatnonzero(census.counts >= _COMMON).tolist():
        word = census.keys[row]
        if word.isalpha() and len(word) <= 30:
            for slip in filter(counts.__contains__, _likely_slips(word)):
                readings[slip].add(word)
    row_of = {key: row for row, key in enumerate(census.keys)}
    suspects = {}
    for slip, words in readings.items():
        *rivals, best = sorted(words, key=counts.__getitem__)
        if (
            _FEWEST_SLIPS <= counts[slip] <= counts[best] / _SLIP_RARITY
            and census.spellings[row_of[slip]] == slip
            and all(counts[best] >= _CLEAR_LEAD * counts[rival] for rival in rivals)
        ):
            suspects[slip] = best
    suspects = {s: word for s, word in suspects.items() if not _has_own_stem(s, suspects, counts)}
    if not suspects:
        return {}
    slips, words = np.array([(row_of[slip], row_of[word]) for slip, word in suspects.items()]).T
    is_confirmed = _company(corpus, census, slips, words) >= _SAME_COMPANY
    return {slip: suspects[slip] for slip, yes in zip(suspects, is_confirmed, strict=True) if yes}


def _has_own_stem(slip: str, suspects: Mapping[str, str], counts: Mapping[str, int]) -> bool:
    """Whether a commoner word explains it, as "conform" shows "conformed" to be no "confirmed"."""
    stems = (slip[:-cut] + ending for cut in (1, 2, 3) for ending in ("", "e"))
    return any(
        counts.get(stem, 0) > counts[slip]
        for stem in stems
        if not suspects[slip].startswith(stem.removesuffix("e")) and stem not in suspects
    )


def _likely_slips(word: str) -> Iterator[str]:
    """Typical misspellings. The ends stay fixed, since changing those makes other words."""
    if len(word) < 6:
        return
    for at in range(1, len(word) - 1):
        before, letter, after = word[:at], word[at], word[at + 1 :]
        yield before + letter + letter + after
        if len(after) > 1:
            yield before + after[0] + letter + after[1:]
        if len(word) >= 8 and len(after) > 1:
            yield before + after
            if letter in _VOWELS and len(after) > 2:
                yield from (before + vowel + after for vowel in _VOWELS)


def _company(corpus: Corpus, census: Census, slips: Ints, words: Ints) -> Floats:
    """How much better each word explains its slip's neighbours than chance does.

    The mean, over the tokens n on either side of the slip, of
        log (0.8 P(n | word) + 0.2 P(n)) / P(n)
    A real word that only looks like a slip ("trail", "trial") has other neighbours and scores low.
    """
    size, row_of_form = len(census.keys), census.row_of_form

    def pairs_in(is_wanted: Mask, shard: Shard) -> Ints:
        at = np.flatnonzero(is_wanted[shard.tokens])
        left, middle, right = (row_of_form[shard.tokens[at + step]] for step in (-1, 0, 1))
        prefix = middle.astype(np.int64) * 2 * size
        return np.concatenate([prefix + left, prefix + size + right])

    pairs = np.concatenate(list(corpus.map(partial(pairs_in, np.isin(row_of_form, slips)))))
    middles, neighbours = np.divmod(np.sort(pairs), 2 * size)
    by_row = slips.argsort()
    suspect = by_row[slips[by_row].searchsorted(middles)]
    as_word, asked = np.unique(words[suspect] * 2 * size + neighbours, return_inverse=True)
    is_word = np.isin(row_of_form, words)
    together = np.zeros(len(as_word), np.int64)
    for counts in corpus.map(lambda s: counts_in(count_keys([pairs_in(is_word, s)]), as_word)):
        together += counts
    chance = census.counts[neighbours % size] / census.counts.sum()
    evidence = np.log(0.8 * together[asked] / census.counts[words[suspect]] / chance + 0.2)
    return np.bincount(suspect, evidence) / np.bincount(suspect)
