"""Recognise strings that are not words, however often someone typed them."""

import re
from collections import Counter
from collections.abc import Sequence

from nextword.tokenizer import LONGEST_WORD

_KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_KEY_RUNS = [row[at : at + 5] for row in _KEY_ROWS for at in range(len(row) - 4)]
# A letter or syllable four times running, or five neighbouring keys.
_MASHED = re.compile("|".join([r"(.{1,3})\1{3}", *_KEY_RUNS]))
_FIVE_CONSONANTS = re.compile("^[a-z]{0,64}[b-df-hj-np-tv-xz]{5}[a-z]*$")
_ENOUGH_WORDS = 5000  # distinct ones, to know which letter sequences a language uses


def find_nonsense(spellings: Sequence[str]) -> set[str]:
    """Those of a corpus's distinct words that are mashed keys or unlike all its other words."""
    found = {word for word in spellings if len(word) > LONGEST_WORD or _MASHED.search(word.lower())}
    if len(spellings) < _ENOUGH_WORDS:
        return found
    text = " ".join(spellings[: 4 * _ENOUGH_WORDS]).lower()
    uses = Counter(map("".join, zip(text, text[1:], text[2:], strict=False)))
    # Odd letters alone would catch "eczema", so a word must also be unpronounceable.
    for word in filter(_FIVE_CONSONANTS.search, spellings):
        triples = len(word) - 2
        if sum(uses[word[at : at + 3]] <= 1 for at in range(triples)) >= 0.75 * triples:
            found.add(word)
    return found
