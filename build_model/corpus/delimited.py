"""The text column of a CSV or TSV file, whatever its separator and whatever is above its header."""

import csv
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

from build_model.corpus.columns import choose_column, is_wanted_name
from build_model.corpus.decoding import LONGEST_LINE, NotTextError
from nextword.errors import NextwordError

_SAMPLE_LINES = 1000
_TITLE_ROWS = 20
_NO_SEPARATOR = "\x1f"
_Rows = list[tuple[int, list[str]]]


@dataclass(frozen=True)
class _Dialect:
    separator: str
    quoted: bool = True

    def rows(self, lines: Iterator[str]) -> Iterator[tuple[int, list[str]]]:
        """Rows that are not empty, each with the number of its first line."""
        reader = csv.reader(
            (line + "\n" for line in lines),
            delimiter=self.separator,
            quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
            skipinitialspace=True,
            strict=True,
        )
        line = 1
        try:
            for row in reader:
                if "".join(row).strip(" \t,;"):
                    yield line, row
                line = reader.line_num + 1
        except csv.Error as error:
            raise csv.Error(
                f"line {line}: a quotation mark is misplaced or never closed"
            ) from error


def read_delimited(
    file: str, lines: Iterator[str], column: str | None
) -> tuple[str, Iterator[str]]:
    """The name of the text column, and its cells."""
    csv.field_size_limit(LONGEST_LINE)
    sample = list(islice(lines, _SAMPLE_LINES))
    dialect, rows = _find_dialect(sample, column)
    first_line, header, is_named = _find_header(rows, column)
    if not any(line.strip(" \t,;") for line in sample):
        raise NotTextError(file, "empty")
    body = [row for line, row in rows if line > first_line]
    has_header = is_named or _looks_like_header(header, body)
    names = [str(number + 1) for number in range(len(header))]
    if has_header:
        names = [
            name.strip() if name.strip() and header.index(name) == number else names[number]
            for number, name in enumerate(header)
        ]
    table = body if has_header and body else [header, *body]
    samples = {name: [row[n] for row in table if n < len(row)] for n, name in enumerate(names)}
    chosen = choose_column(file, samples, column)
    position = names.index(chosen)

    def cells() -> Iterator[str]:
        try:
            for line, row in dialect.rows(chain(sample, lines)):
                if line < first_line or (has_header and row == header):
                    continue
                if "".join(row[len(header) :]).strip():
                    raise csv.Error(f"line {line}: {len(row)} cells under {len(header)} columns")
                yield row[position] if position < len(row) else ""
        except csv.Error as error:
            raise NextwordError(
                f"{file}, {error}. Put quotation marks around each cell of text and double those "
                "inside it, or rename the file .txt to read whole lines."
            ) from error

    return chosen, cells()


def _find_dialect(sample: list[str], column: str | None) -> tuple[_Dialect, _Rows]:
    """The reading with a header that names the text, or else with the most regular rows."""

    def merit(reading: tuple[_Dialect, _Rows]) -> tuple[bool, float]:
        first_line, header, is_named = _find_header(reading[1], column)
        widths = [len(row) for line, row in reading[1] if line >= first_line]
        # Any text reads regularly as one column, so that counts for less.
        return is_named, widths.count(len(header)) / len(widths) if len(header) > 1 else 0.7

    readings = [_read_sample(sample, separator) for separator in (_NO_SEPARATOR, *"\t,;|")]
    return max(readings, key=merit)


def _read_sample(sample: list[str], separator: str) -> tuple[_Dialect, _Rows]:
    dialect = _Dialect(separator)
    rows: _Rows = []
    try:
        rows.extend(dialect.rows(iter(sample)))
    except csv.Error as error:
        cut_by_sampling = len(sample) == _SAMPLE_LINES and "end of data" in str(error.__cause__)
        if separator in (_NO_SEPARATOR, "\t") and not cut_by_sampling:
            # Such files are often written with no quoting: their quotation marks are text.
            dialect = _Dialect(separator, quoted=False)
            rows = list(dialect.rows(iter(sample)))
    return dialect, rows or [(1, [""])]


def _find_header(rows: _Rows, column: str | None) -> tuple[int, list[str], bool]:
    """The line and cells of the first row below any title, and whether it names the text."""
    usual_width = Counter(len(row) for _, row in rows).most_common(1)[0][0]
    full = [
        (line, row)
        for line, row in rows
        if len(row) == usual_width and sum(bool(cell.strip()) for cell in row) > (usual_width > 1)
    ]
    top = rows[:_TITLE_ROWS]
    named = [(line, row) for line, row in top if any(is_wanted_name(cell, column) for cell in row)]
    line, header = (named or full or rows)[0]
    return line, header, bool(named)


def _looks_like_header(row: list[str], body: list[list[str]]) -> bool:
    """Names are short and are neither numbers nor sentences; a lone column's name is one word."""
    longest = 4 if len(row) > 1 else 1
    return bool(body) and not any(
        len(cell.split()) > longest or cell.strip().isdecimal() or cell.endswith((".", "!", "?"))
        for cell in row
    )
