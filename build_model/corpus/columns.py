"""Choose the column of a table that holds the text."""

from collections.abc import Mapping, Sequence

from nextword.errors import NextwordError

_TEXT_NAMES = frozenset(
    {"text", "full_text", "body", "content", "message", "tweet", "sentence", "comment", "review"}
)
_PROSE_WORDS = 3  # a column of prose averages at least this many words a cell


def is_wanted_name(name: str, column: str | None) -> bool:
    """Whether a header cell is the user's `column` or, without one, a usual name for text."""
    return name.strip().lower() in ({column.strip().lower()} if column else _TEXT_NAMES)


def choose_column(file: str, samples: Mapping[str, Sequence[object]], column: str | None) -> str:
    """The name of the text column, given each column's first cells and the user's choice."""
    names = list(samples)
    listing = ", ".join(repr(name[:40]) for name in names[:40]) or "none"
    named = [name for name in names if is_wanted_name(name, column)]
    if column:
        if named:
            return column if column in named else named[0]
        if column.isdecimal() and 1 <= int(column) <= len(names):
            return names[int(column) - 1]
        raise NextwordError(f"{file} has no column {column!r} for --column. It has: {listing}.")
    words = {name: _mean_words(cells) for name, cells in samples.items()}
    prose = [name for name in names if words[name] >= _PROSE_WORDS]
    called_text = [name for name in named if name.strip().lower() == "text" and words[name]]
    named_prose = [name for name in named if name in prose or (words[name] and not prose)]
    for candidates in (called_text, named_prose, prose, names):
        if len(candidates) == 1:
            return candidates[0]
    raise NextwordError(
        f"{file}: which column holds the text? Choose one with --column. It has: {listing}."
    )


def _mean_words(cells: Sequence[object]) -> float:
    texts = [cell[:2000] for cell in cells if isinstance(cell, str) and cell.strip()]
    words = sum(word[0].isalpha() for text in texts for word in text.split())
    return words / max(len(texts), 1)
