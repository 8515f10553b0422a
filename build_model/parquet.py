"""Tables to compact Parquet, in memory, so that sizes are known before anything is written."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from build_model.work.threads import parallel_map
from nextword.arrays import offsets_of, runs
from nextword.followers import Block

Files = dict[str, bytes]  # Parquet by name, without the extension

_ENTRIES_PER_GROUP = 100_000  # the app reads a row group at a time, so these set its peak memory
_GROUPS_PER_FILE = 15  # under 30 MB even if nothing compresses
_IDS_AND_COUNTS = [
    *("kind", "last", "second_last", "third_last"),
    *("pruned", "words.list.element", "counts.list.element"),
]


def encode_table(table: pa.Table) -> bytes:
    """One Parquet file."""
    return _encode([table], compression_level=6)


def encode_blocks(name: str, blocks: Sequence[Block]) -> Files:
    """Numbered files that hold the blocks in order, a row for each context."""
    table = pa.concat_tables(block.to_arrow() for block in blocks)
    entries_before = offsets_of(np.concatenate([block.lengths for block in blocks]))[:-1]
    groups = list(map(table.slice, *runs(entries_before // _ENTRIES_PER_GROUP))) or [table]
    parts = (groups[at : at + _GROUPS_PER_FILE] for at in range(0, len(groups), _GROUPS_PER_FILE))
    # Splitting numbers into their bytes lets zstd see that most high bytes are small.
    encode = partial(
        _encode,
        column_encoding=dict.fromkeys(_IDS_AND_COUNTS, "BYTE_STREAM_SPLIT"),
        max_rows_per_page=_ENTRIES_PER_GROUP,
        compression_level=3,
    )
    return {f"{name}-{number:03}": file for number, file in enumerate(parallel_map(encode, parts))}


def _encode(row_groups: Sequence[pa.Table], **options: Any) -> bytes:
    sink = pa.BufferOutputStream()
    options |= {"compression": "zstd", "use_dictionary": False, "write_statistics": False}
    with pq.ParquetWriter(sink, row_groups[0].schema, **options) as writer:
        for group in row_groups:
            writer.write_table(group)
    return bytes(sink.getvalue())
