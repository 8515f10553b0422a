"""What taking a suggestion does to the text around the caret."""

import re
from typing import TypedDict

# A word may follow these directly: white space, an opening bracket or quote, a hyphen, a slash.
_NEEDS_NO_SPACE = re.compile(r"""(?:^|[\s(\[{“„‘«¿¡/—]|\w-|(?:^|[\s(\[—])["'])\Z""")
_CLOSES = re.compile(r"""[.,;:!?)\]}”’»…/\-—]|["'](?!\w)""")


class Edit(TypedDict):
    """`insert` takes the place of `before` and `after`, which are on either side of the caret."""

    before: str
    after: str
    insert: str


def next_word_edit(word: str, before: str, rest_of_word: str, after: str) -> Edit:
    """Put a word after the one that the caret is in or at the end of."""
    space = "" if _NEEDS_NO_SPACE.search((before + rest_of_word)[-2:]) else " "
    return _spaced("", rest_of_word + space + word, rest_of_word, after)


def completion_edit(word: str, typed: str, rest_of_word: str, after: str) -> Edit:
    """Put a word in place of the whole word that the caret is in."""
    return _spaced(typed, word, rest_of_word, after)


def _spaced(before: str, insert: str, rest_of_word: str, after: str) -> Edit:
    """Leave the caret after one space, unless punctuation follows."""
    following = after[len(rest_of_word) :]
    if _CLOSES.match(following):
        return Edit(before=before, after=rest_of_word, insert=insert)
    reused_space = " " if following.startswith(" ") else ""
    return Edit(before=before, after=rest_of_word + reused_space, insert=insert + " ")
