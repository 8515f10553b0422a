"""Text to tokens: the one tokeniser behind the build, the evaluation and the page.

A token is a word as written, or a mark such as ``<comma>`` that is context but never a
suggestion. No rule looks across white space, so the build can tokenise each distinct chunk of a
corpus once and still read it exactly as the page would.
"""

import html
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from nextword.arrays import Ints, Mask

UNKNOWN, START, END = CONTROL_TOKENS = ("<unk>", "<s>", "</s>")
UNKNOWN_ID, START_ID, END_ID = range(3)
OPENING_QUOTE = "<quote>"
CASE_SHAPES = 3
LONGEST_WORD = 64  # letters; anything longer is never suggested

# C1 controls in real text are Windows-1252 punctuation that was once read as Latin-1.
_REPAIRS = {chr(code): bytes([code]).decode("cp1252", "ignore") for code in range(0x80, 0xA0)}
_REPAIRS |= dict.fromkeys("\u2018\u2019\u02bc\u00b4\u2032\x91\x92`", "'")
_REPAIRS |= dict.fromkeys("\u00ad\u2060\ufeff\ufe0e\ufe0f\u200e\u200f", "")  # invisible
_REPAIRS |= dict.fromkeys("\u200b\u2122\u2120\x99", " ")  # NFKC would glue "TM" to its word
_REPAIRS |= dict.fromkeys(map(chr, [*range(9), *range(14, 32), 127]), " ")
_NEEDS_REPAIR = re.compile(
    f"[{''.join(_REPAIRS)}]" + r"(?:(?<=\x1b)\[[\d;]{0,20}m)?"
)  # or a colour
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|[A-Za-z]\w{1,30};)")

_ACCENTS = "".join(c for c in map(chr, range(0x20000)) if unicodedata.category(c)[0] == "M")
_LETTER = r"[^\W\d_]"
_LETTERS = rf"{_LETTER}++(?:(?=[^\x00-\u02ff])[{_ACCENTS}\u200c\u200d]++{_LETTER}*+)*+"
_WORD = rf"(?:{_LETTERS}(?:'(?={_LETTER}))?)++"
_DOMAINS = "com|org|net|edu|gov|info|biz|io|ly|tv|fm|uk|ca|au|de|fi|fr|nl|ru|eu"
_CLOSERS = r"""["'”“»«)\]]"""
_LINK_REST = r"""(?:\S*[^\s.,;:!?"'”)\]])?"""

# The first rule that matches wins. Repeats are bounded or possessive, to keep matching linear.
_RULES = {
    "link": rf"""(?=[\w+-]{{1,64}}+[.:@])(?:
        (?i:(?:https?|ftp)://|www\.){_LINK_REST}
        | [\w.+-]{{1,64}}+@[\w-]{{1,63}}+(?:\.[\w-]{{1,63}}+)+
        | (?:[\w-]{{1,63}}+\.){{1,4}}(?:(?:{_DOMAINS}|COM|ORG)\b(?:/{_LINK_REST})?
                                       | (?:co|me|us|be|gl|to|am)/{_LINK_REST}))""",
    "initials": rf"(?:{_LETTER}\.){{1,8}}{_LETTER}(?:\.(?!\.)|(?![\w']))",
    "word": rf"(?P<letters>{_WORD})(?P<stop>\.(?![.!?]){_CLOSERS}*+(?P<comma_follows>(?=[,;:]))?)?",
    "number": r"[$£€#]?(?:(?<![\w.])\.)?\d\w*+(?:[.,:/\u2044]\d\w*+)*+(?:'s\b)?%?",
    "handle": r"(?<!\w)@\w++",
    "tag": r"(?<!\w)\#\w++",
    "ellipsis": r"\.{2,}+(?![!?])",
    "end": rf"[.!?。।؟]++{_CLOSERS}*+|[\n\r]",
    "emoji": r"(?:[:;=]['-]?(?:[()]++|[DPp/](?!\w))|<3++(?!\d)|[\u2600-\u27bf\U0001f000-\U0001faff]"
    r"[\u2600-\u27bf\U0001f000-\U0001faff\u200d]*+)",
    "markup": r"</?(?:br|p|b|i|u|em|strong|div|span|ul|ol|li|h[1-6])(?:/?>|(?!\S))|</a>|(?<!\S)/>",
    "comma": r",++",
    "colon": r"[:;]++",
    "hyphen": r"(?<=\w)[-\u2010](?![-\u2010])",
    "dash": r"[-\u2010-\u2015]++",
    "quote": r"""(?<![^\s(\[\u2014-])["“„«]|["“„](?=\w)""",
    "unquote": r"""["”“»«]""",
    "open": r"[(\[]",
    "close": r"[)\]]",
    "and": r"&",
    "slash": r"/",
    "symbol": r"""(?:<++|[^\w\s']|_)[^\w\s<'"“”.,!?:;()\[\]@\#$£€&-]*+""",
}
_TOKEN = re.compile("|".join(f"(?P<{name}>{rule})" for name, rule in _RULES.items()), re.VERBOSE)
_MARKS: dict[str | None, str] = {name: f"<{name}>" for name in _RULES}
_MARKS.update({"end": END, "markup": "<symbol>"})
_OPENERS = {
    _MARKS[name] for name in ("quote", "unquote", "open", "close", "dash", "emoji", "symbol")
}
_APOSTROPHES = "'\u2018\u2019\u02bc\u00b4`"
_WORD_CHARACTERS = re.compile(rf"(?:{_LETTER}|[{_APOSTROPHES}{_ACCENTS}\u200c\u200d])+")
_FIELD = re.compile(r"[^ \t\n\r\v\f]+|[\n\r]")


def normalize(text: str) -> str:
    """Give one spelling to entities, apostrophes, accents and invisible characters."""
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape("&" + entity[1]), text)
    return unicodedata.normalize(
        "NFKC", _NEEDS_REPAIR.sub(lambda odd: _REPAIRS.get(odd[0], ""), text)
    )


@dataclass(frozen=True)
class Tokenizer:
    """Cleans and splits ordinary writing.

    A full stop after one of the lower-case `abbreviations` does not end a sentence.
    """

    abbreviations: frozenset[str] = frozenset()

    def tokens(self, text: str) -> list[str]:
        """Words as written and marks, with `END` at each sentence end and line break."""
        if text.isascii() and text.isalpha():
            return [text]
        tokens: list[str] = []
        for match in _TOKEN.finditer(normalize(text)):
            rule = match.lastgroup
            if rule == "word":
                word, stop, comma_follows = match.group("letters", "stop", "comma_follows")
                tokens.append(word)
                if stop and comma_follows is None and not self._is_abbreviation(word):
                    tokens.append(END)
            elif rule == "initials":
                tokens += match[0].rstrip(".").replace(".", " <dot> ").split()
            else:
                tokens.append(_MARKS[rule])
        return tokens

    def unfinished_word(self, text: str) -> str:
        """The very characters of the word that `text` stops in, or nothing if it stops in none."""
        backwards = _WORD_CHARACTERS.match(text[: -LONGEST_WORD - 1 : -1])
        word = backwards[0][::-1].lstrip(_APOSTROPHES) if backwards else ""
        ending = self.tokens(text[-4 * LONGEST_WORD :].rsplit(" ", 1)[-1])[-1:]
        # In a link or a handle, the same letters are not a word.
        return word if word and self.tokens(word) == ending else ""

    def rest_of_word(self, text: str) -> str:
        """The characters at the start of `text` that would carry on a word before it."""
        forwards = _WORD_CHARACTERS.match(text)
        return forwards[0].rstrip(_APOSTROPHES) if forwards else ""

    def _is_abbreviation(self, word: str) -> bool:
        is_initial = len(word) == 1 and word.isupper() and word != "I"
        return is_initial or word.lower() in self.abbreviations

    def fold(self, token: str) -> str:
        """The key that all spellings of a token share. Not casefold, which would rewrite ß."""
        return token.replace("İ", "i").lower()

    def is_word(self, token: str) -> bool:
        """Whether a token can be a suggestion and counts as a target."""
        return token[0] != "<"


class SpaceTokenizer(Tokenizer):
    """For ready-made tokens: a line is a sentence, spaces separate, and nothing is cleaned."""

    def tokens(self, text: str) -> list[str]:
        """The fields of `text`. One that spells a control token is pooled with the rare words."""
        return [
            END if field in "\n\r" else UNKNOWN if field in CONTROL_TOKENS else field
            for field in _FIELD.findall(text)
        ]

    def unfinished_word(self, text: str) -> str:
        """Whatever follows the last white space."""
        return "" if text[-1:].isspace() else "".join(text.split()[-1:])

    def fold(self, token: str) -> str:
        """Case is kept."""
        return token

    def is_word(self, token: str) -> bool:
        """Anything with a letter or a digit in it."""
        return token not in CONTROL_TOKENS and any(map(str.isalnum, token))


def make_tokenizer(tokenized: bool, abbreviations: Iterable[str]) -> Tokenizer:
    """The tokeniser for a model's settings."""
    return SpaceTokenizer() if tokenized else Tokenizer(frozenset(abbreviations))


def is_boundary(ids: Ints) -> Mask:
    """Where a new sentence follows: after `START`, which opens a document, and after `END`."""
    return (ids == START_ID) | (ids == END_ID)


def case_shape(token: str) -> int:
    """0 for "word" and for marks, 1 for "Word", 2 for "WORD"."""
    return 0 if not token[0].isupper() else 2 if len(token) > 1 and token.isupper() else 1


def opens_sentence(tokens: list[str]) -> bool:
    """Whether a word after these tokens, which begin with `START`, would start a sentence."""
    return next(token for token in reversed(tokens) if token not in _OPENERS) in (START, END)


def without_empty_sentences(tokens: Iterable[str]) -> list[str]:
    """`START`, then the tokens, less each `END` that would close a sentence with nothing in it."""
    kept = [START]
    for token in tokens:
        if token != END or kept[-1] not in (START, END):
            kept.append(token)
    return kept
