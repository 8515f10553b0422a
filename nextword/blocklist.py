"""Words that are never suggested."""

import re
from collections.abc import Iterable
from functools import lru_cache

from nextword.typos import bare

_RUN = re.compile(r"(.)\1{2,}")


class Blocklist:
    """Whole words, where ``*`` stands for any letters. "Scunthorpe" and "class" are safe."""

    def __init__(self, entries: Iterable[str]) -> None:
        self.entries = sorted({entry.lower() for entry in entries})
        self._words = frozenset(self.entries)
        wild = [re.escape(entry).replace(r"\*", ".*") for entry in self.entries if "*" in entry]
        self._patterns = re.compile("|".join(wild) or "(?!)")
        self._is_blocked = lru_cache(maxsize=1024)(self._check)  # a name is checked at every key

    def __contains__(self, word: str) -> bool:
        return self._is_blocked(word)

    def _check(self, word: str) -> bool:
        """Whether a word is listed, in any case, stretched ("daaamn"), accented or with "'s"."""
        word = word.lower()
        spellings = {word, word.partition("'")[0]}
        if not word.isascii():
            spellings.add(bare(word))
        if len(word) > 3 and word[-1] == word[-2] != "s":  # "assess" is not a long "asses"
            spellings.add(word[:-1])
        if _RUN.search(word):
            spellings |= {_RUN.sub(run, form) for form in spellings for run in (r"\1", r"\1\1")}
        return any(form in self._words or self._patterns.fullmatch(form) for form in spellings)
