"""Put a new model in a folder, so that the old one is whole until the new one is."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from build_model.parquet import Files
from nextword.errors import NextwordError
from nextword.folder import FILE_NAME, FORMAT_VERSION, MANIFEST, file_checksum, manifest_checksum

LARGEST_FILE = 60 * 10**6
_STAGING = ".nextword-unfinished"


def nearest_existing(out: Path) -> Path:
    """The folder itself or, if it has yet to be made, the one that it will be made in."""
    return next(folder for folder in (out, *out.resolve().parents) if folder.exists())


def check_destination(out: Path, force: bool) -> None:
    """Refuse, before any long work, a folder that may not or cannot take the model."""
    existing = nearest_existing(out)
    if not existing.is_dir():
        raise NextwordError(f"{existing} is a file. --out takes a folder.")
    if not os.access(existing, os.W_OK):
        raise NextwordError(f"There is no permission to write in {existing}. Choose another --out.")
    if not (out / MANIFEST).exists():
        return
    if not _own_files(out):
        raise NextwordError(f"{out / MANIFEST} is not a nextword model's. Choose another --out.")
    if not force:
        raise NextwordError(f"{out} already holds a model. Use --force to replace it.")


def write_files(folder: Path, files: Files, description: dict[str, Any]) -> dict[str, Any]:
    """Write a whole model into an empty folder, and return its manifest."""
    records = {}
    for name, content in files.items():
        if len(content) > LARGEST_FILE:
            raise NextwordError(f"The {name} table would pass 60 MB. Raise --min-count.")
        checksum = hashlib.sha256(content).hexdigest()
        file = f"{name}-{checksum[:8]}.parquet"
        records[file] = {"bytes": len(content), "sha256": checksum}
        _write_to_disk(folder / file, content)
    manifest = {"format_version": FORMAT_VERSION, **description, "files": records}
    manifest["checksum"] = manifest_checksum(manifest)
    _write_to_disk(folder / MANIFEST, (json.dumps(manifest, indent=2) + "\n").encode())
    return manifest


def save_model(out: Path, files: Files, description: dict[str, Any]) -> dict[str, Any]:
    """The model changes at one instant, when its manifest is renamed into place."""
    with _staging(out) as staging:
        manifest = write_files(staging, files, description)
        outdated = _own_files(out) - set(manifest["files"])
        for name in (*manifest["files"], MANIFEST):
            (staging / name).replace(out / name)
    for name in outdated:
        (out / name).unlink(missing_ok=True)
    return manifest


@contextmanager
def _staging(out: Path) -> Iterator[Path]:
    staging = out / _STAGING
    shutil.rmtree(staging, ignore_errors=True)  # left by a build that was killed
    try:
        staging.mkdir(parents=True)
        yield staging
    except OSError as error:
        raise NextwordError(
            f"The model cannot be written in {out}: {error.strerror}. Any old model is untouched."
        ) from error
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _write_to_disk(path: Path, content: bytes) -> None:
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def _own_files(out: Path) -> set[str]:
    """Files that a build wrote: named as ours, and in the manifest or named for their checksum."""
    listed: list[str] = []
    with suppress(OSError, ValueError, KeyError, TypeError):
        listed = list(map(str, json.loads((out / MANIFEST).read_bytes())["files"]))
    own = set(filter(FILE_NAME.fullmatch, listed))
    for path in out.iterdir():
        named = FILE_NAME.fullmatch(path.name)
        if named and path.name not in own and file_checksum(path).startswith(named["tag"]):
            own.add(path.name)
    return own
