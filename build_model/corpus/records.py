"""The text column of a JSON Lines or Parquet file."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO

import pyarrow.parquet as pq

from build_model.corpus.columns import choose_column
from nextword.errors import NextwordError

_SAMPLE_ROWS = 1000


def read_json_lines(
    file: str, lines: Iterator[str], column: str | None
) -> tuple[str, Iterator[str]]:
    """The name of the text field, and its values. Nested fields are named as ``post.body``."""
    records = _parse(file, lines)
    sample = list(islice(records, _SAMPLE_ROWS))
    names = dict.fromkeys(name for _, record in sample for name in record)
    samples = {name: [record.get(name) for _, record in sample] for name in names}
    chosen = choose_column(file, samples, column)
    values = ((f"line {line}", record.get(chosen)) for line, record in chain(sample, records))
    return chosen, _texts(file, chosen, values)


def read_parquet(file: str, stream: IO[bytes], column: str | None) -> tuple[str, Iterator[str]]:
    """The name of the text column, and its cells."""
    table = pq.ParquetFile(stream, pre_buffer=False, buffer_size=1 << 22)
    head = next(table.iter_batches(_SAMPLE_ROWS), table.schema_arrow.empty_table())
    chosen = choose_column(file, head.to_pydict(), column)
    batches = table.iter_batches(4096, columns=[chosen])
    cells = chain.from_iterable(batch.column(0).to_pylist() for batch in batches)
    return chosen, _texts(file, chosen, ((f"row {n}", cell) for n, cell in enumerate(cells, 1)))


def _parse(file: str, lines: Iterator[str]) -> Iterator[tuple[int, dict[str, object]]]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            opens_array = line.strip() in ("[", "[{")  # one JSON array, laid out over many lines
            value = json.loads("\n".join([line, *lines]) if opens_array else line, strict=False)
            for record in value if isinstance(value, list) else [value]:
                yield number, dict(_fields(record, ""))
        except (ValueError, RecursionError) as error:
            raise NextwordError(
                f"{file}, line {number}: not valid JSON. JSON Lines has one whole record a line."
            ) from error


def _fields(value: object, name: str) -> Iterator[tuple[str, object]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _fields(inner, f"{name}.{key}" if name else key)
    else:
        yield name or "text", value


def _texts(file: str, column: str, values: Iterable[tuple[str, object]]) -> Iterator[str]:
    for where, value in values:
        if isinstance(value, str):
            # JSON can escape half of an emoji, which is no character and cannot be encoded.
            yield value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        elif isinstance(value, list | dict | bytes):
            raise NextwordError(
                f"{file}, {where}: {column!r} holds a {type(value).__name__}, not text. "
                "Choose a column of text with --column."
            )
