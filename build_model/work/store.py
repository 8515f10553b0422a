"""Keep results in memory while there is room, and in the work folder after that."""

import pickle
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Generic, TypeVar
from uuid import uuid4

import numpy as np
import psutil

from nextword.arrays import Ints
from nextword.errors import NextwordError

Value = TypeVar("Value")


@dataclass
class Kept(Generic[Value]):
    """A value, or the file that holds it."""

    _where: Value | Path

    def load(self) -> Value:
        """The value."""
        if isinstance(self._where, Path):
            with self._where.open("rb") as file:
                return pickle.load(file)
        return self._where

    def discard(self) -> None:
        """Give back its memory or its disk."""
        if isinstance(self._where, Path):
            self._where.unlink()
        del self._where


class KeptKeys(Kept[Ints]):
    """An array of uint64, which is read a stretch at a time."""

    def stretch(self, start: int, end: int) -> Ints:
        """As ``keys[start:end]``."""
        if isinstance(self._where, Path):
            return np.fromfile(self._where, "<u8", end - start, offset=8 * start)
        return self._where[start:end]


@dataclass(frozen=True)
class Store:
    """Values go to `folder` while this process has more than `room` bytes resident."""

    folder: Path
    room: float

    def keep(self, value: Value) -> Kept[Value]:
        """Anything that pickles."""
        return Kept(self._place(value, lambda file: pickle.dump(value, file, protocol=5)))

    def keep_keys(self, keys: Ints) -> KeptKeys:
        """An array of uint64."""
        return KeptKeys(self._place(keys, lambda file: file.write(keys.data)))

    def _place(self, value: Value, write: Callable[[IO[bytes]], object]) -> Value | Path:
        if psutil.Process().memory_info().rss <= self.room:
            return value
        # A step that runs twice must not write over its own first result.
        path = self.folder / uuid4().hex
        try:
            with path.open("wb") as file:
                write(file)
        except OSError as error:
            raise NextwordError(
                f"The work folder in {self.folder.parent} cannot be written: {error.strerror}. "
                "Choose another with --work."
            ) from error
        return path
