"""A model on disk: a folder of Parquet files and the manifest that lists them."""

import hashlib
import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from nextword.errors import NextwordError
from nextword.followers import Block, Blocks

FORMAT_VERSION = 1
MANIFEST, EVALUATION = "manifest.json", "evaluation.json"
# A file's name ends in the start of its checksum, so a new model never overwrites an old one.
FILE_NAME = re.compile(r"(?P<name>[a-z]+(?:-[a-z]+|-\d{3,})?)-(?P<tag>[0-9a-f]{8})\.parquet")


def shipped_model() -> Path:
    """The model inside an installed package, or beside the package in a checkout."""
    package = Path(__file__).resolve().parent
    return package / "model" if (package / "model").is_dir() else package.parent / "model"


def file_checksum(path: Path) -> str:
    """SHA-256, in hexadecimal."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def manifest_checksum(manifest: dict[str, Any]) -> str:
    """Of the manifest's content, so that it survives a change of line ends or indentation."""
    content = {key: value for key, value in manifest.items() if key != "checksum"}
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


class ModelFolder:
    """Opens a model and checks that it is whole."""

    def __init__(self, path: Path) -> None:
        self.path = path
        if not (path / MANIFEST).is_file():
            raise NextwordError(
                f"There is no model in {path}: it has no {MANIFEST}. Make one with nextword build."
            )
        try:
            self.manifest: dict[str, Any] = json.loads((path / MANIFEST).read_bytes())
            is_newer = self.manifest["format_version"] > FORMAT_VERSION
        except (ValueError, KeyError, TypeError) as error:
            raise self._damaged(f"{MANIFEST} is not a nextword manifest") from error
        if is_newer:
            raise NextwordError(
                f"The model in {path} has format version {self.manifest['format_version']}, newer "
                f"than the {FORMAT_VERSION} that this nextword reads. Upgrade nextword."
            )
        if self.manifest.get("checksum") != manifest_checksum(self.manifest):
            raise self._damaged(f"{MANIFEST} does not match its checksum")
        for name, record in self.manifest["files"].items():
            if not FILE_NAME.fullmatch(name) or not (path / name).is_file():
                raise self._damaged(f"{name} is missing")
            if file_checksum(path / name) != record["sha256"]:
                raise self._damaged(f"{name} does not match its checksum")

    def evaluation(self) -> dict[str, Any] | None:
        """What `nextword evaluate --save` measured of this very model, if anything."""
        with suppress(OSError, ValueError, KeyError, TypeError):
            record: dict[str, Any] = json.loads((self.path / EVALUATION).read_bytes())
            if record["model"] == self.manifest["checksum"]:
                return record
        return None

    def files(self, name: str) -> list[Path]:
        """The file of a table, or its numbered parts in order."""
        pattern = re.compile(rf"{name}(-\d+)?-\w{{8}}\.parquet")
        return [self.path / file for file in self.manifest["files"] if pattern.fullmatch(file)]

    def table(self, name: str) -> pa.Table:
        """A table that is in one file."""
        with pq.ParquetFile(self.files(name)[0]) as file:
            return file.read(use_threads=False)

    def blocks(self, name: str) -> Blocks:
        """A table of followers, read a row group at a time to keep the peak of memory low."""
        files = [pq.ParquetFile(path, pre_buffer=False) for path in self.files(name)]
        parts = [(file, n) for file in files for n in range(file.num_row_groups)]
        groups = [file.metadata.row_group(n) for file, n in parts]
        tables = (file.read_row_group(n, use_threads=False) for file, n in parts)
        return Blocks(
            (Block.from_arrow(rows) for table in tables for rows in table.to_batches()),
            contexts=sum(group.num_rows for group in groups),
            entries=sum(group.column(group.num_columns - 1).num_values for group in groups),
        )

    def _damaged(self, fault: str) -> NextwordError:
        return NextwordError(
            f"The model in {self.path} is damaged: {fault}. Restore or rebuild it."
        )
