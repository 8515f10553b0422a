"""Named weight arrays in one Parquet table: a row for each, with its type, shape and bytes."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Weights = dict[str, NDArray[Any]]

_SCHEMA = pa.schema(
    {"name": pa.string(), "type": pa.string(), "shape": pa.list_(pa.int64()), "bytes": pa.binary()}
)


def weights_table(weights: Mapping[str, NDArray[Any]]) -> pa.Table:
    """The table for some arrays."""
    rows = [
        (name, array.dtype.str, array.shape, array.tobytes()) for name, array in weights.items()
    ]
    return pa.Table.from_pylist(
        [dict(zip(_SCHEMA.names, row, strict=True)) for row in rows], _SCHEMA
    )


def read_weights(table: pa.Table) -> Weights:
    """The reverse of `weights_table`."""
    return {
        row["name"]: np.frombuffer(row["bytes"], row["type"]).reshape(row["shape"])
        for row in table.to_pylist()
    }
