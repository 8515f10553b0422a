"""Which side of the split a document is on.

Each document has a *place* in [0, 1), a hash of its letters and digits. Places below the test
share are for testing, the rest for training, and the very highest for validation. Saved models
rely on a document keeping its place, so nothing here depends on the tokeniser or on a setting.
"""

import re
import unicodedata
import zlib
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

LONGEST_DOCUMENT = 2000  # words
SHORTEST_PIECE = 200
_VALIDATION_TOKENS = 1_250_000

_LOWER_CASE = bytes(range(256)).lower()
_NOT_ALPHANUMERIC = bytes(code for code in range(128) if not chr(code).isalnum())
_NOT_ASCII = re.compile(r"[^\x00-\x7f][^\x00-\x7f]*")
_SURE_SENTENCE_END = re.compile(r"""(?:(?<![^\W\d_])[^\W\dA-Z_]{4,}\.|[!?।])["'”’)]*$""")


@lru_cache(maxsize=1 << 16)
def _bare_letters(run: str) -> str:
    letters = unicodedata.normalize("NFKD", run.replace("\u02bc", "")).casefold()
    return "".join(filter(str.isalnum, letters))


def _checksum(document: str) -> int:
    if not document.isascii():
        document = _NOT_ASCII.sub(lambda run: _bare_letters(run[0]), document)
    return zlib.crc32(document.encode().translate(_LOWER_CASE, _NOT_ALPHANUMERIC))


def places(documents: list[str]) -> NDArray[np.float64]:
    """Each document's place. Case, accents, spacing and punctuation do not move it."""
    checksums = np.fromiter(map(_checksum, documents), np.uint32, len(documents))
    # A CRC is linear, so mix it (Fibonacci hashing) before reading its high bits.
    return (checksums * np.uint32(0x9E3779B1)) / 2**32


def cut_long(documents: list[str]) -> list[str]:
    """Replace each very long document by its pieces, so that one book can feed both sides."""
    pieces: list[str] = []
    for document in documents:
        if len(document) > 2 * LONGEST_DOCUMENT:
            pieces.extend(_pieces(document))
        else:
            pieces.append(document)
    return pieces


def _pieces(document: str) -> Iterator[str]:
    # U+0085 is an ellipsis to the tokeniser, not the white space that Python takes it for.
    words = unicodedata.normalize("NFC", document).replace("\x85", "…").split()
    if len(words) <= LONGEST_DOCUMENT:
        yield document
        return
    start = 0
    while start < len(words):
        limit = min(start + LONGEST_DOCUMENT, len(words))
        ends = range(start + SHORTEST_PIECE, limit)
        end = next((at for at in ends if _SURE_SENTENCE_END.search(words[at - 1][-64:])), limit)
        yield " ".join(words[start:end])
        start = end


def validation_start(test_share: float, tokens: int) -> float:
    """The place where validation begins: a tenth of the training side, or about a million words."""
    share = (1 - test_share) * min(0.1, _VALIDATION_TOKENS / max(tokens, 1))
    return 1 - float(f"{share:.1g}")
