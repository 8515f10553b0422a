"""How a text is laid out: a document a line, or paragraphs wrapped at a fixed width."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import pairwise

from nextword.errors import NextwordError

_SENTENCE_END = re.compile(r"""[.!?]["'”’)]*(?:\s|$)""")
_LINE_ENDS_SENTENCE = re.compile(r"""[.!?]["'”’)]*$""")
_HAN_AND_KANA = r"[\u3040-\u30ff\u3400-\u9fff]+"
_THAI_LAO_BURMESE_KHMER = r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]+"
# For each family of scripts, the mean run of characters beyond which runs cannot be words.
_UNSPACED_SCRIPTS = {re.compile(_HAN_AND_KANA): 3.5, re.compile(_THAI_LAO_BURMESE_KHMER): 9}


def looks_wrapped(lines: list[str]) -> bool:
    """Whether lines mostly break mid-sentence, just where the next word would not have fitted."""
    lines = [unicodedata.normalize("NFC", line[:1000]).rstrip() for line in lines[:3000]]
    breaks = {(line, after) for line, after in pairwise(lines) if line and after}
    if len(breaks) < 3:
        return False
    width = sorted(len(line) for line, _ in breaks)[int(0.95 * len(breaks))]
    forced = sum(
        len(line) + 1 + len(after.split()[0]) > 0.9 * width and not _LINE_ENDS_SENTENCE.search(line)
        for line, after in breaks
    )
    has_sentences = len(_SENTENCE_END.findall(" ".join(lines))) >= len(lines) / 12
    return 30 <= width <= 132 and has_sentences and forced >= 0.55 * len(breaks)


def paragraphs(blocks: Iterable[list[str]]) -> Iterator[list[str]]:
    """Join each run of lines between blank lines into one document."""
    paragraph: list[str] = []
    for lines in blocks:
        finished = []
        for line in lines:
            if line.strip():
                paragraph.append(line)
            elif paragraph:
                finished.append(" ".join(paragraph))
                paragraph = []
        yield finished
    yield [" ".join(paragraph)]


def cell_as_line(cell: str) -> str:
    """A table cell on one line. A break inside it ends a sentence unless the text runs on."""
    if "\n" not in cell and "\r" not in cell:
        return cell
    lines = [line.strip() for line in re.split(r"\r\n?|\n", cell.strip())]
    joints = (" " if line and after[:1].islower() else " . " for line, after in pairwise(lines))
    return lines[0] + "".join(joint + line for joint, line in zip(joints, lines[1:], strict=True))


def refuse_unsegmented(name: str, documents: list[str]) -> None:
    """Stop if the text is mostly in a script that puts no spaces between words."""
    sample = " ".join(document[:500] for document in documents[:200])
    for script, longest_mean in _UNSPACED_SCRIPTS.items():
        runs = script.findall(sample)
        characters = sum(map(len, runs))
        if characters > longest_mean * len(runs) and characters > sum(map(str.isalpha, sample)) / 2:
            raise NextwordError(
                f"{name} is in a script without spaces between words. It must be segmented "
                "first: put spaces between the words with a segmenter for its language."
            )
