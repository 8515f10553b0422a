"""A build's means: threads or a cluster, a bound on memory, and a work folder that it removes."""

import math
import os
import platform
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from tempfile import mkdtemp
from typing import Protocol

import psutil

from build_model.settings import Resources
from build_model.work.store import Store
from build_model.work.threads import THREADS, Item, Result, parallel_map
from nextword.errors import NextwordError

# Of --memory. The rest is for the steps that are running, and for the list of distinct words.
_SHARE_FOR_RESULTS = 0.45
_SHARE_FOR_STEPS = 0.25


class _Map(Protocol):
    def __call__(
        self, work: Callable[[Item], Result], items: Iterable[Item]
    ) -> Iterator[Result]: ...


@dataclass(frozen=True)
class Workspace:
    """By default, this machine's threads and as much of its memory as the job takes."""

    map: _Map = parallel_map
    store: Store = Store(Path(), math.inf)  # noqa: RUF009 (it is frozen)
    memory: float = math.inf

    def step_size(self, bytes_each: int, least: int, most: int) -> int:
        """How many things one step should take, if it needs `bytes_each` to work on them."""
        return int(max(least, min(most, _SHARE_FOR_STEPS * self.memory / THREADS / bytes_each)))


@contextmanager
def open_workspace(resources: Resources, default_folder: Path) -> Iterator[Workspace]:
    """However the build ends, nothing is left in the work folder."""
    if resources.scheduler and find_spec("distributed") is None:
        raise NextwordError(
            "--scheduler needs Dask, which is not installed. "
            'In the project\'s folder, run: pip install ".[dask]"'
        )
    with ExitStack() as stack:
        folder = stack.enter_context(_own_folder(resources.work or default_folder))
        if resources.scheduler:
            from build_model.work.cluster import connect

            store = Store(folder, room=0)  # workers share no memory
            cluster = stack.enter_context(connect(resources.scheduler, store))
            yield Workspace(cluster.map, store, resources.memory)
        else:
            store = Store(folder, _SHARE_FOR_RESULTS * resources.memory)
            yield Workspace(parallel_map, store, resources.memory)


@contextmanager
def _own_folder(parent: Path) -> Iterator[Path]:
    """A new folder that only this user can read, named for its process."""
    prefix = f".nextword-work-{platform.node()}-"
    for other in parent.glob(f"{prefix}*.*"):
        owner = other.name.removeprefix(prefix).partition(".")[0]
        if owner.isdecimal() and not psutil.pid_exists(int(owner)):  # its build was killed
            shutil.rmtree(other, ignore_errors=True)
    folder = Path(mkdtemp(prefix=f"{prefix}{os.getpid()}.", dir=parent.resolve()))
    try:
        yield folder
    finally:
        # Once it is renamed, a step that is still running cannot add to it.
        if folder.exists():
            shutil.rmtree(folder.rename(f"{folder}-ended"))
