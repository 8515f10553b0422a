"""Threads for array work: numpy and Arrow release the interpreter lock while they run."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import numpy as np  # noqa: F401 (loads the BLAS that is controlled below)
from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

THREADS = min(os.cpu_count() or 1, 8)
_BLAS = ThreadpoolController()


def parallel_map(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`, in order, reading only a few items ahead so that memory stays bounded."""
    # These threads already fill the cores, so BLAS should not start its own.
    with _BLAS.limit(limits=1, user_api="blas"), ThreadPoolExecutor(THREADS) as pool:
        running: deque[Future[Result]] = deque()
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > THREADS:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
