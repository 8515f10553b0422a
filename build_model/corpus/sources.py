"""Find the files of a corpus, in folders and zip archives too, and open them unpacked."""

import bz2
import gzip
import io
import lzma
import os
import re
import sys
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, cast

import pyarrow as pa

from nextword.errors import NextwordError
from nextword.folder import MANIFEST

LARGEST_FILE = 16 * 10**9  # bytes, unpacked
LARGEST_EXPANSION = 200  # real text unpacks to between 3 and 10 times its size

_PACKED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")
_UNPACKERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d(1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ": lzma.open,
    rb"\x28\xb5\x2f\xfd": partial(pa.input_stream, compression="zstd"),
}
_LOCALE = re.compile(r"(?<![A-Za-z])[a-z]{2}_[A-Z]{2}(?![A-Za-z])")


@dataclass(frozen=True)
class Source:
    """One file. Its name holds no local path, because a model's manifest records it."""

    name: str
    size: int  # bytes on disk; 0 for a pipe
    open_raw: Callable[[], IO[bytes]]
    named_by_user: bool = False
    skip_because: str | None = None

    @property
    def suffix(self) -> str:
        """The extension under any compression: ``.csv`` for ``posts.csv.gz``."""
        path = PurePosixPath(self.name.lower())
        return path.with_suffix("").suffix if path.suffix in _PACKED_SUFFIXES else path.suffix

    @property
    def locale(self) -> str | None:
        """A tag such as ``en_US`` in the name."""
        return next(reversed(_LOCALE.findall(self.name)), None)

    @property
    def unpacked_limit(self) -> int:
        """The most bytes that the file may give."""
        expanded = max(100 * 10**6, self.size * LARGEST_EXPANSION)
        return min(LARGEST_FILE, expanded) if self.size else LARGEST_FILE

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The file's bytes, unpacked as they are read."""
        with io.BufferedReader(cast("io.RawIOBase", self.open_raw())) as raw:
            head = raw.peek(16)
            unpack = next((f for magic, f in _UNPACKERS.items() if re.match(magic, head)), None)
            yield unpack(raw) if unpack else raw


def find_sources(
    paths: Sequence[Path], include: Sequence[str], skipped: dict[str, str], archives: ExitStack
) -> list[Source]:
    """The files to read. The rest go into `skipped` with a reason; open zips go on `archives`."""
    sources: list[Source] = []
    seen: set[Path] = set()
    for path in paths:
        found = []
        for source in _expand(path, seen, archives):
            if source.skip_because:
                skipped[source.name] = source.skip_because
            elif include and not any(_matches(source, pattern) for pattern in include):
                skipped[source.name] = "not chosen by --include"
            else:
                found.append(source)
        for pattern in include or [""]:
            _refuse_blend(path, [source for source in found if _matches(source, pattern)])
        sources += found
    return _with_distinct_names(sources)


def _expand(path: Path, seen: set[Path], archives: ExitStack) -> Iterator[Source]:
    if str(path) == "-":
        yield Source("standard input", 0, lambda: sys.stdin.buffer, named_by_user=True)
        return
    if not path.exists():
        raise NextwordError(f"{path} does not exist. Name a text file, a folder or an archive.")
    for file in _walk(path, seen):
        name = file.name if file == path else file.relative_to(path).as_posix()
        name = os.fsencode(name).decode(errors="replace")
        if file != path and (_not_corpus(name) or file.is_dir()):
            yield Source(name, 0, io.BytesIO, skip_because=_not_corpus(name) or "a model")
        elif file.suffix.lower() == ".zip":
            yield from _members(file, name, archives)
        else:
            yield Source(name, file.stat().st_size, partial(io.FileIO, file), file == path)


def _walk(path: Path, seen: set[Path], top: bool = True) -> Iterator[Path]:
    """Files in name order, each once however many links lead to it. Some folders stay shut."""
    if path.resolve() in seen:
        return
    seen.add(path.resolve())
    if path.is_dir() and (top or not (_not_corpus(path.name) or _holds_model(path))):
        for child in sorted(path.iterdir()):
            yield from _walk(child, seen, top=False)
    else:
        yield path


def _holds_model(folder: Path) -> bool:
    return (folder / MANIFEST).exists() and any(folder.glob("vocabulary-*.parquet"))


def _members(path: Path, name: str, archives: ExitStack) -> Iterator[Source]:
    try:
        archive = archives.enter_context(zipfile.ZipFile(path))
    except zipfile.BadZipFile as error:
        raise NextwordError(f"{name} is cut off or is not a zip archive.") from error
    for member in sorted(archive.infolist(), key=lambda member: member.filename):
        if member.is_dir():
            continue
        if member.flag_bits & 1:
            raise NextwordError(f"{name} needs a password. Unpack it first.")
        inner_name = f"{name}/{member.filename}"
        source = Source(inner_name, member.compress_size, partial(archive.open, member))
        check_size(source, member.file_size)
        yield replace(source, skip_because=_not_corpus(member.filename))


def check_size(source: Source, size: int) -> None:
    """Refuse a file that has reached `size` bytes unpacked, if that is past its limit."""
    if size > source.unpacked_limit:
        raise NextwordError(
            f"{source.name} is too large: a file may hold {LARGEST_FILE // 10**9} GB and unpack to "
            f"{LARGEST_EXPANSION} times its size. If it is real text, unpack it or split it."
        )


def _not_corpus(name: str) -> str | None:
    parts = PurePosixPath(name).parts
    if any((part.startswith(".") and part != "..") or part == "__MACOSX" for part in parts):
        return "hidden"
    if parts[-1].lower() in ("thumbs.db", "desktop.ini", "_success"):
        return "a system file"
    if parts[-1].lower() in ("readme", "readme.md", "readme.txt"):
        return "a README"
    return None


def _matches(source: Source, pattern: str) -> bool:
    return fnmatch(source.name, f"*{pattern}*")


def _refuse_blend(path: Path, sources: list[Source]) -> None:
    locales = sorted({source.locale for source in sources if source.locale})
    if len({locale[:2] for locale in locales}) > 1:
        example = "en_US" if "en_US" in locales else locales[0]
        raise NextwordError(
            f"{path} holds more than one language: {', '.join(locales)}. "
            f"Choose with --include, as in --include {example}."
        )


def _with_distinct_names(sources: list[Source]) -> list[Source]:
    uses: Counter[str] = Counter()
    distinct = []
    for source in sources:
        uses[source.name] += 1
        prefix = f"({uses[source.name]}) " if uses[source.name] > 1 else ""
        distinct.append(replace(source, name=prefix + source.name))
    return distinct
