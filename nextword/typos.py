"""P(typed | word): how likely someone who meant a word was to have typed these letters so far."""

import unicodedata
from collections.abc import Mapping, Sequence

import numpy as np

from nextword.arrays import Floats, Ints

_LONGEST = 32  # letters compared
_SHORTEST_WITH_SLIP = 3
_BARE = 0.3  # an apostrophe or an accent left out or put in, part of the way through a word
# About one word in fifty has a slip. A wrong or extra letter can be any of many, so each is rarer.
_OMITTED = _SWAPPED = 0.002
_WRONG = _EXTRA = 0.0002
_NOTICED_AT_END = 5  # a slip is likelier to be still there when the word has been typed out


def bare(word: str) -> str:
    """A folded word without its apostrophes, and without the accents of Latin or Greek letters."""
    if not word.isascii():
        letters = unicodedata.normalize("NFD", word)
        word = "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f")
    return word.replace("'", "")


class Channel:
    """Compares typed letters with the beginnings of many words at once, in lower case."""

    def __init__(self, words: Sequence[str]) -> None:
        self._words = words
        plain = [bare(word.lower()) for word in words]
        self._is_dressed = np.array(
            [a != b.lower() for a, b in zip(plain, words, strict=True)], bool
        )
        self._lengths = np.fromiter(map(len, plain), np.int32, len(plain))
        self._alphabet = {letter: n for n, letter in enumerate(sorted(set("".join(plain))), 1)}
        # Row i has each word's letter i as a small number, or 0 beyond its end.
        self._letters = np.zeros(
            (_LONGEST + 1, len(words)), np.min_scalar_type(len(self._alphabet) + 1)
        )
        text = np.frombuffer(
            "".join(word[:_LONGEST] for word in plain).encode("utf-32-le", "surrogatepass"), "<u4"
        )
        owners = np.repeat(np.arange(len(words)), self._lengths.clip(max=_LONGEST))
        places = np.arange(len(owners)) - owners.searchsorted(owners)
        self._letters[places, owners] = np.searchsorted(list(map(ord, self._alphabet)), text) + 1

    def match(self, typed: str) -> tuple[Ints, Floats]:
        """The words that begin with `typed` but for one slip at most, and P(typed | word)."""
        unseen = len(self._alphabet) + 1
        keys = [self._alphabet.get(letter, unseen) for letter in bare(typed)[:_LONGEST]]
        search = self._without_slips if len(keys) < _SHORTEST_WITH_SLIP else self._with_slips
        words, likelihood = search(keys)
        for at in np.flatnonzero(self._is_dressed[words] | (bare(typed) != typed)).tolist():
            word = self._words[words[at]].lower()
            likelihood[at] *= 1 if word.startswith(typed) or bare(word) == typed else _BARE
        return words, likelihood

    def _without_slips(self, keys: list[int]) -> tuple[Ints, Floats]:
        exact = np.ones(len(self._words), bool)
        for letters, key in zip(self._letters, keys, strict=False):
            exact &= letters == key
        words = np.flatnonzero(exact)
        return words, np.ones(len(words))

    def _with_slips(self, keys: list[int]) -> tuple[Ints, Floats]:
        """Follow each word through the typed letters, in step or after one of four slips."""
        one, two = self._letters[:2]
        near = np.flatnonzero(
            (one == keys[0]) | (two == keys[1]) | (one == keys[1]) | (two == keys[0])
        )
        letters = self._letters[: len(keys) + 1].take(near, axis=1)
        exact = np.ones(len(near), bool)
        exact_before = omitted = extra = wrong = swapped = ~exact
        for at, key in enumerate(keys):
            in_step, behind = letters[at] == key, letters[at - 1] == key
            omitted = (omitted | exact) & (letters[at + 1] == key)
            extra = extra & behind | exact
            wrong = wrong & in_step | exact & (letters[at] != 0)
            swapped = swapped & in_step | exact_before & behind & (letters[at] == keys[at - 1])
            exact_before, exact = exact, exact & in_step
        found = np.flatnonzero(exact | omitted | extra | wrong | swapped)
        untyped = self._lengths[near[found]] - len(keys)
        slips = (
            (omitted, _OMITTED, 1),
            (extra, _EXTRA, -1),
            (wrong, _WRONG, 0),
            (swapped, _SWAPPED, 0),
        )
        likelihood = sum(
            kind[found] * np.where(untyped == at_end, chance * _NOTICED_AT_END, chance)
            for kind, chance, at_end in slips
        )
        return near[found], np.where(exact[found], 1, likelihood)


class NewWords:
    """Words outside the vocabulary, from their folded spellings and identities."""

    def __init__(self, identities: Mapping[str, int]) -> None:
        self._identities = np.array(list(identities.values()), np.int64)
        self._channel = Channel(list(identities)) if identities else None

    def match(self, typed: str) -> tuple[Ints, Floats]:
        """As `Channel.match`, with identities."""
        if self._channel is None:
            return self._identities, np.zeros(0)
        found, likelihood = self._channel.match(typed)
        return self._identities[found], likelihood
