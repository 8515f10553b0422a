"""The tables as an ARPA file, which KenLM and other toolkits read."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from build_model.ngrams.counting import pack_ngrams
from build_model.ngrams.tallies import count_keys
from build_model.work.threads import parallel_map
from nextword.arrays import Floats, Ints
from nextword.errors import NextwordError
from nextword.followers import NO_WORD, context_keys, key_fields
from nextword.model import Model
from nextword.tables import ORDER, UNUSED_BY_ORDER, Tables
from nextword.tokenizer import START_ID

_LINES_AT_ONCE = 1 << 17
_HEADER = b"\\data\\\n"


def export_arpa(model: Model, path: Path) -> list[int]:
    """Write the file whole or not at all, and return how many n-grams of each order it lists."""
    if path.is_file() and path.stat().st_size:
        with path.open("rb") as existing:
            if not existing.read(64).lstrip().startswith(_HEADER.strip()):
                raise NextwordError(f"{path} exists and is not an ARPA file. Choose another name.")
    if path.exists() and not path.is_file():
        raise NextwordError(f"{path} is not a regular file. Name the file to write.")
    listed = _ngrams_to_list(model.tables, len(model.vocabulary))
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".", dir=path.parent) as staging:
        unfinished = Path(staging) / path.name
        with unfinished.open("wb") as file:
            _write(file, model, listed)
        unfinished.replace(path)
    return list(map(len, listed))


def _ngrams_to_list(tables: Tables, vocabulary_size: int) -> list[Ints]:
    """By order: the kept n-grams, and each one's prefix and suffix, which readers look for."""
    found: list[list[Ints]] = [[np.array([], np.uint64)] for _ in range(ORDER)]
    for rows, words, _ in tables.followers.scan():
        fields = key_fields(tables.followers.contexts[rows])
        ngrams = pack_ngrams(fields[:, 1:], words)
        for order in range(2, ORDER + 1):
            found[order - 1].append(ngrams[fields[:, 0] == order])
    found[0].append(pack_ngrams(np.full((vocabulary_size, 3), NO_WORD), np.arange(vocabulary_size)))
    listed = []
    for order in range(ORDER, 0, -1):
        listed.append(count_keys(found[order - 1])[0])
        if order > 2:
            history, words = _unpack(listed[-1])
            unused = UNUSED_BY_ORDER[order - 2]
            prefix = pack_ngrams(np.roll(history, -1, axis=1) | unused, history[:, 0])
            found[order - 2] += [prefix, pack_ngrams(history | unused, words)]
    return listed[::-1]


def _unpack(ngrams: Ints) -> tuple[Ints, Ints]:
    fields = key_fields(ngrams)
    return fields[:, :-1], fields[:, -1]


def _write(file: IO[bytes], model: Model, listed: list[Ints]) -> None:
    words = pa.array(model.vocabulary.words)
    file.write(_HEADER)
    file.writelines(f"ngram {n}={len(ngrams)}\n".encode() for n, ngrams in enumerate(listed, 1))
    for order, ngrams in enumerate(listed, 1):
        file.write(f"\n\\{order}-grams:\n".encode())
        parts = (ngrams[at : at + _LINES_AT_ONCE] for at in range(0, len(ngrams), _LINES_AT_ONCE))
        file.writelines(parallel_map(partial(_lines, model.tables, words, order), parts))
    file.write(b"\n\\end\\\n")


def _lines(tables: Tables, words: pa.Array, order: int, ngrams: Ints) -> bytes:
    """log10 p(w | h), the words, and below the top order log10 γ of the n-gram as a context."""
    history, last = _unpack(ngrams)
    p = tables.probabilities(tables.rows(history), last[:, None])[:, 0]
    latest_first = np.column_stack([last, history])
    tokens = [words.take(latest_first[:, back]) for back in reversed(range(order))]
    cells = [_log10(np.where(last == START_ID, 1, p)), pc.binary_join_element_wise(*tokens, " ")]
    if order < ORDER:
        rows = tables.followers.rows(context_keys(order + 1, latest_first[:, :-1]))
        cells.append(_log10(tables.backoffs[rows]))
    lines = pc.binary_join_element_wise(*cells, "\t")
    whole = pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "\n")
    return bytes(whole[0].as_buffer()) + b"\n"


def _log10(values: Floats) -> pa.Array:
    return pa.array(np.log10(values).astype(np.float32)).cast(pa.string())
