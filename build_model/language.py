"""The rules that belong to one language, kept as plain word lists in ``languages/CODE/``."""

import re
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from build_model.corpus.decoding import LineDecoder
from nextword.errors import NextwordError
from nextword.tokenizer import normalize

_FOLDER = Path(__file__).parent / "languages"


@dataclass(frozen=True)
class Language:
    """A language's lists. Those that it lacks are empty."""

    code: str
    abbreviations: list[str]
    profanity: list[str]
    corrections: dict[str, str]

    @classmethod
    def load(cls, code: str) -> "Language":
        """The lists for a code such as ``en``, ``de_DE`` or ``en-GB``."""
        parts = re.fullmatch(r"([a-z]{2,3})(?:[-_]\w+)?", code.lower())
        if not parts:
            raise NextwordError(f"--language takes a code such as en, de or fi, not {code!r}.")
        lists = {path.stem: read_word_list(path) for path in (_FOLDER / parts[1]).glob("*.txt")}
        corrections = dict(pair.split(">") for pair in lists.get("corrections", []))
        return cls(
            parts[1], lists.get("abbreviations", []), lists.get("profanity", []), corrections
        )


def read_word_list(path: Path) -> list[str]:
    """The entries of a list, where ``#`` starts a comment."""
    lines = chain.from_iterable(LineDecoder(path.name, None).lines([path.read_bytes()]))
    entries = (normalize(line).split("#")[0].replace(",", " ").split() for line in lines)
    return sorted(set(chain.from_iterable(entries)))
