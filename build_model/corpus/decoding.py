"""A file's bytes to lines of text, with nothing garbled or dropped."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator

import chardet

from nextword.errors import NextwordError

LONGEST_LINE = 100 * 10**6  # characters
NOT_PLAIN_TEXT = "not plain text; save its text as .txt first"

_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-8-sig": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Windows-1252",
}
_SAMPLE = 100_000
_HIGH_BYTE = re.compile(rb"[\x80-\xff]")
# Nearly any bytes are valid Windows-1252, but these are not what people write in it:
# a UTF-8 sequence, a word of only accented letters, a symbol such as ¹ or ¾ used as a letter.
_NOT_WESTERN = re.compile(
    rb"[\xc2-\xf4][\x80-\xbf]+|[\xc0-\xff]{5,}|[\xb1\xb3\xb6\xb9\xbc\xbe][a-z\xe0-\xff]"
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_BINARY_START = re.compile(
    rb"%PDF-|PK\x03\x04|\x89PNG|\xff\xd8\xff|GIF8[79]a|\xd0\xcf\x11\xe0|PAR1"
)


class NotTextError(NextwordError):
    """A file has no text to read. In a folder it is skipped; named by the user, it is an error."""

    def __init__(self, name: str, reason: str) -> None:
        super().__init__(f"{name} is {reason}.")
        self.reason = reason


class LineDecoder:
    """Decodes one file. Without an `encoding`, its first bytes beyond ASCII settle one."""

    def __init__(self, name: str, encoding: str | None) -> None:
        self._name = name
        self._encoding = encoding
        self._lines_read = 0

    @property
    def encoding(self) -> str:
        """The name of the encoding that was used."""
        return _ENCODINGS.get(self._encoding or "utf-8", str(self._encoding))

    def lines(self, blocks: Iterable[bytes]) -> Iterator[list[str]]:
        """Lists of whole lines, without their line ends, whichever kind the file has."""
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        unfinished = ""
        for text in self._texts(blocks):
            lines = newlines.decode(text, final=not text).split("\n")
            lines[0] = unfinished + lines[0]
            if len(lines[0]) > LONGEST_LINE:
                raise NextwordError(
                    f"{self._name}, line {self._lines_read + 1}: the line is longer than "
                    f"{LONGEST_LINE // 10**6} million characters. Break it into lines."
                )
            unfinished = lines.pop()
            self._lines_read += len(lines)
            if lines:
                yield lines
        if unfinished:
            yield [unfinished]

    def _texts(self, blocks: Iterable[bytes]) -> Iterator[str]:
        decoder = None
        for number, block in enumerate(blocks):
            if number == 0:
                self._refuse_binary(block[:4096])
            if not self._encoding and block.isascii():
                yield block.decode("ascii")
                continue
            self._encoding = self._encoding or _settle_encoding(block)
            decoder = decoder or codecs.getincrementaldecoder(self._encoding)()
            text = self._decode(decoder, block)
            yield text if number else text.removeprefix("\ufeff")
        yield self._decode(decoder, b"") if decoder else ""

    def _decode(self, decoder: codecs.IncrementalDecoder, block: bytes) -> str:
        try:
            return decoder.decode(block, final=not block)
        except UnicodeError as error:
            before = ""
            if isinstance(error, UnicodeDecodeError):
                before = error.object[: error.start].decode(str(self._encoding), "ignore")
            line = self._lines_read + len(re.findall(r"\r\n?|\n", before)) + 1
            raise NextwordError(
                f"{self._name}, line {line}: these bytes are not {self.encoding}. "
                "Repair the file, or name its encoding with --encoding."
            ) from error

    def _refuse_binary(self, head: bytes) -> None:
        if _BINARY_START.match(head):
            raise NotTextError(self._name, NOT_PLAIN_TEXT)
        if self._encoding or head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            head = head.decode(self._encoding or "utf-16", "ignore").encode()
        if re.match(rb"(?:[^\0]\0){4}|(?:\0[^\0]){4}", head) and b"\0\0" not in head:
            raise NextwordError(
                f"{self._name} looks like UTF-16 without a byte-order mark. "
                f"Use --encoding utf-16-{'le' if head[0] else 'be'}."
            )
        if len(_CONTROL.findall(head.decode("latin-1"))) > max(4, len(head) // 16):
            raise NotTextError(self._name, "not text in UTF-8, UTF-16 or Windows-1252")


def _settle_encoding(block: bytes) -> str:
    first_high = _HIGH_BYTE.search(block)
    sample = block[max(0, first_high.start() - 100) if first_high else 0 :][:_SAMPLE]
    found = chardet.detect(
        sample.replace(b"\0", b" "),
        include_encodings=list(_ENCODINGS),
        no_match_encoding="utf-8",
        compat_names=False,
    )["encoding"]
    if found in (None, "cp1252"):
        suspect = len(_HIGH_BYTE.findall(b"".join(_NOT_WESTERN.findall(sample))))
        # Read as UTF-8, a damaged or foreign file stops at its first bad line.
        return "utf-8" if suspect > len(_HIGH_BYTE.findall(sample)) / 12 else "cp1252"
    return found
