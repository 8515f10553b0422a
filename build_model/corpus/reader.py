"""Read a corpus as batches of documents, and account for every file in it."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import IO, Literal

import numpy as np
import pyarrow as pa
from tqdm import tqdm

from build_model.corpus import layout, split
from build_model.corpus.decoding import NOT_PLAIN_TEXT, LineDecoder, NotTextError
from build_model.corpus.delimited import read_delimited
from build_model.corpus.encode import Batch
from build_model.corpus.records import read_json_lines, read_parquet
from build_model.corpus.sources import Source, check_size, find_sources
from nextword.errors import NextwordError

Layout = Literal["auto", "lines", "paragraphs"]

LARGEST_BATCH = 16 * 10**6  # characters

_BLOCK_BYTES = 1 << 22
_TABLE_READERS = {
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".jsonl": read_json_lines,
    ".ndjson": read_json_lines,
    ".json": read_json_lines,
}
_MARKUP_AND_OFFICE = (".html", ".htm", ".xml", ".svg", ".rtf", ".pdf", ".doc", ".docx", ".xlsx")
_READ_ERRORS = (
    OSError,
    EOFError,
    lzma.LZMAError,
    zlib.error,
    zipfile.BadZipFile,
    NotImplementedError,
    pa.ArrowException,
)


@dataclass(frozen=True)
class ReadOptions:
    """How to read files. The defaults work it out from each file."""

    include: Sequence[str] = ()
    column: str | None = None
    encoding: str | None = None
    layout: Layout = "auto"


@dataclass
class SourceReport:
    """How one file was read."""

    name: str
    locale: str | None
    read_as: str = ""
    encoding: str = "UTF-8"
    documents: int = 0


@dataclass
class Reader:
    """One pass over a corpus. `read` and `skipped` fill as `batches` runs."""

    paths: Sequence[Path]
    options: ReadOptions
    tokenized: bool = False
    read: list[SourceReport] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)

    def batches(self, size: int = LARGEST_BATCH) -> Iterator[Batch]:
        """Every document, in batches of about `size` characters whatever the sizes of the files."""
        documents: list[str] = []
        sources: list[int] = []
        characters = 0
        for source, block in self._blocks():
            documents += block
            sources += [source] * len(block)
            characters += sum(map(len, block))
            if characters >= size:
                yield Batch(documents, split.places(documents), np.array(sources, np.int32))
                documents, sources, characters = [], [], 0
        if documents:
            yield Batch(documents, split.places(documents), np.array(sources, np.int32))
        if not self.read:
            passed = [f"{name} ({reason})" for name, reason in islice(self.skipped.items(), 15)]
            raise NextwordError(
                f"There is no text to read in {', '.join(map(str, self.paths))}."
                + (f" Skipped: {', '.join(passed)}." if passed else "")
            )

    def _blocks(self) -> Iterator[tuple[int, list[str]]]:
        with ExitStack() as archives:
            sources = find_sources(self.paths, self.options.include, self.skipped, archives)
            progress = tqdm(desc="Reading", unit=" documents", leave=False, disable=None)
            archives.enter_context(progress)
            for source in sources:
                report = SourceReport(source.name, source.locale)
                try:
                    for block in self._documents(source, report):
                        progress.update(len(block))
                        yield len(self.read), block
                    self.read.append(report)
                except NotTextError as error:
                    if source.named_by_user:
                        raise
                    self.skipped[source.name] = error.reason
                except _READ_ERRORS as error:
                    cause = (
                        getattr(error, "strerror", None) or f"it is damaged or cut off ({error})"
                    )
                    raise NextwordError(f"{source.name} cannot be read: {cause}.") from error

    def _documents(self, source: Source, report: SourceReport) -> Iterator[list[str]]:
        if source.suffix in _MARKUP_AND_OFFICE:
            raise NotTextError(source.name, NOT_PLAIN_TEXT)
        check_size(source, source.size)
        decoder = LineDecoder(source.name, self.options.encoding)
        with source.open() as stream:
            for block in self._parse(source, stream, decoder, report):
                documents = list(filter(str.strip, block))
                if not self.tokenized:
                    if not report.documents:
                        layout.refuse_unsegmented(source.name, documents)
                    documents = split.cut_long(documents)
                report.documents += len(documents)
                if (
                    report.documents
                ):  # to lmplz, and so with --tokenized, a blank line is a sentence
                    yield block if self.tokenized else documents
        report.encoding = decoder.encoding
        if not report.documents:
            raise NotTextError(source.name, "empty")

    def _parse(
        self, source: Source, stream: IO[bytes], decoder: LineDecoder, report: SourceReport
    ) -> Iterable[list[str]]:
        if source.suffix == ".parquet":
            # Parquet is read from its end, which only a plain file can reach without unpacking.
            if not isinstance(getattr(stream, "raw", None), io.FileIO):
                stream = io.BytesIO(b"".join(_byte_blocks(source, stream)))
            return self._cells(*read_parquet(source.name, stream, self.options.column), report)
        blocks = decoder.lines(_byte_blocks(source, stream))
        first = next(blocks, [])
        blocks = chain([first], blocks)
        read_table = _TABLE_READERS.get(source.suffix)
        if not read_table and self.options.column and not source.suffix:  # a pipe has no extension
            read_table = read_json_lines if "".join(first[:1])[:1] == "{" else read_delimited
        if read_table and first:
            lines = chain.from_iterable(blocks)
            return self._cells(*read_table(source.name, lines, self.options.column), report)
        report.read_as = self.options.layout
        if report.read_as == "auto":
            wrapped = not self.tokenized and layout.looks_wrapped(first)
            report.read_as = "paragraphs" if wrapped else "lines"
        return layout.paragraphs(blocks) if report.read_as == "paragraphs" else blocks

    def _cells(
        self, column: str, cells: Iterator[str], report: SourceReport
    ) -> Iterator[list[str]]:
        report.read_as = f"column {column!r}"
        while block := list(islice(cells, 4096)):
            if self.tokenized:
                yield "\n".join(block).replace("\r", "\n").split("\n")
            else:
                yield list(map(layout.cell_as_line, block))


def _byte_blocks(source: Source, stream: IO[bytes]) -> Iterator[bytes]:
    size = 0
    while block := stream.read(_BLOCK_BYTES):
        size += len(block)
        check_size(source, size)
        yield block
