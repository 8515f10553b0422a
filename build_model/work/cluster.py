"""Run steps on a Dask cluster. Dask places them, and runs again any that a lost worker had."""

import logging
import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from importlib import metadata

import cloudpickle
from distributed import Client, Future, KilledWorker

from build_model.work.store import Kept, Store
from build_model.work.threads import Item, Result
from nextword.errors import NextwordError

_PATIENCE = 30  # seconds, for the scheduler to answer and for it to have a worker


@dataclass(frozen=True)
class Cluster:
    """Steps and their inputs travel through the work folder, so the scheduler sees only paths."""

    client: Client
    store: Store

    def map(self, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """As `parallel_map`."""
        step = self.store.keep(cloudpickle.dumps(work))
        running: deque[tuple[Future, Kept[Item]]] = deque()
        ahead = 2 * max(1, sum(self.client.nthreads().values()))
        for item in map(self.store.keep, items):
            running.append((self.client.submit(_run, step, item, pure=False), item))
            if len(running) > ahead:
                yield self._finish(*running.popleft())
        while running:
            yield self._finish(*running.popleft())
        step.discard()

    def _finish(self, future: Future, item: Kept[Item]) -> Result:  # type: ignore[type-var]
        while True:
            try:
                result = future.result(timeout=_PATIENCE)
            except TimeoutError:
                _require_worker(self.client)
            else:
                item.discard()
                return result


def _run(step: Kept[bytes], item: Kept[object]) -> object:
    return pickle.loads(step.load())(item.load())


@contextmanager
def connect(address: str, store: Store) -> Iterator[Cluster]:
    """A cluster whose workers all have this nextword and can see the work folder."""
    # Dask logs a traceback for each fault that it also raises, and those get a message below.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise NextwordError(f"No Dask scheduler answers at {address}: {error}") from error
    try:
        _require_worker(client)
        _check_workers(client, store)
        yield Cluster(client, store)
    except KilledWorker as error:
        raise NextwordError(
            "A step has ended one Dask worker after another. They may lack memory: lower --memory."
        ) from error
    except (CancelledError, ConnectionError) as error:
        raise NextwordError(f"The Dask scheduler at {address} was lost.") from error
    finally:
        client.close()


def _require_worker(client: Client) -> None:
    try:
        client.wait_for_workers(1, timeout=_PATIENCE)
    except TimeoutError as error:
        raise NextwordError("The Dask scheduler has no workers. Start some.") from error


def _check_workers(client: Client, store: Store) -> None:
    def require(probe: Callable[[], object], otherwise: str) -> None:
        expected = probe()
        for worker, answer in client.run(probe, on_error="return").items():
            if answer != expected:
                raise NextwordError(f"The Dask worker at {worker} {otherwise}.")

    require(partial(metadata.version, "nextword"), "lacks this version of nextword. Install it")
    require(
        store.keep(None).load,
        f"cannot read {store.folder.parent}. Every machine must have --work at that path, and run "
        "its worker as this user",
    )
