"""Tables to compact Parquet, in memory, so that sizes are known before anything is written."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from build_model.parallel import parallel_map
from nextword.arrays import offsets_of, runs
from nextword.followers import Block

Files = dict[str, bytes]  # Parquet by name, without the extension

_ENTRIES_PER_FILE = 1_500_000  # under 30 MB even if nothing compresses
_ROWS_PER_GROUP = 1 << 17


def encode_table(table: pa.Table, **options: Any) -> bytes:
    """One Parquet file."""
    sink = pa.BufferOutputStream()
    options = {"use_dictionary": False, "compression_level": 6} | options
    pq.write_table(table, sink, compression="zstd", write_statistics=False, **options)
    return bytes(sink.getvalue())


def encode_blocks(name: str, blocks: Sequence[Block]) -> Files:
    """Numbered files that hold the blocks in order, a row for each context."""
    table = pa.concat_tables(block.to_arrow() for block in blocks)
    entries_before = offsets_of(np.concatenate([block.lengths for block in blocks]))[:-1]
    starts, lengths = runs(entries_before // _ENTRIES_PER_FILE)
    parts = list(map(table.slice, starts, lengths)) or [table]
    files = parallel_map(_encode_followers, parts)
    return {f"{name}-{number:03}": file for number, file in enumerate(files)}


def _encode_followers(table: pa.Table) -> bytes:
    # Splitting ids into their bytes lets zstd see that most high bytes are small.
    counts = ["pruned", "counts.list.element"]
    ids = ["kind", "last", "second_last", "third_last", "words.list.element"]
    return encode_table(
        table,
        column_encoding=dict.fromkeys(ids + counts, "BYTE_STREAM_SPLIT"),
        row_group_size=_ROWS_PER_GROUP,
        max_rows_per_page=_ROWS_PER_GROUP,
        data_page_size=1 << 22,
        compression_level=3,
    )
