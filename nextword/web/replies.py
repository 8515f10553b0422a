"""The answer to one key: all that the page shows, so that the browser needs no language logic."""

from typing import Any

from nextword.context import LONGEST_TEXT
from nextword.predictor import Predictor
from nextword.tokenizer import LONGEST_WORD, normalize
from nextword.web.editing import completion_edit, next_word_edit


def reply(predictor: Predictor, before: str, after: str, explain: bool) -> dict[str, Any]:
    """For the text on either side of the caret."""
    before, after = (
        _whole_characters(before[-LONGEST_TEXT:]),
        _whole_characters(after[:LONGEST_WORD]),
    )
    tokenizer = predictor.model.vocabulary.tokenizer
    typed = tokenizer.unfinished_word(before)
    rest = tokenizer.rest_of_word(after) if typed else ""
    following: list[dict[str, Any]] = [
        suggestion._asdict() | next_word_edit(suggestion.word, before, rest, after)
        for suggestion in predictor.predict(before + rest)
    ]
    finishing: list[dict[str, Any]] = [
        suggestion._asdict() | completion_edit(suggestion.word, typed, rest, after)
        for suggestion in (predictor.complete(before) if typed else [])
    ]
    # A word that is already whole needs no finishing, so the best offer is the one after it.
    is_whole = not finishing or finishing[0]["word"].lower() == normalize(typed + rest).lower()
    best = next(iter(following if is_whole else finishing), None)
    return {
        "next": following,
        "finish": finishing,
        "best": best,
        "ghost": _ghost(best["before"], best["insert"]) if best else "",
        "why": [one._asdict() for one in predictor.explain(before + rest)] if explain else [],
    }


def _ghost(typed: str, insert: str) -> str:
    """The letters still to come or, where those typed must change, the word that replaces them."""
    insert = insert.rstrip()
    return insert[len(typed) :] if insert.startswith(typed) else f" → {insert}"


def _whole_characters(text: str) -> str:
    """The browser cuts text in UTF-16 units, which can leave half of an emoji at either end."""
    return text.encode(errors="ignore").decode()
