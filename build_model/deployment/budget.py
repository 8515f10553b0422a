"""Try a staged app against the hosts' limits."""

import sys
import time
from pathlib import Path
from typing import NamedTuple

import psutil
from websockets import WebSocketException

from build_model.deployment.local_server import ask, serving
from build_model.saving import LARGEST_FILE
from nextword.errors import NextwordError

HOST_PYTHONS = ("3.11", "3.12")  # those that both the hosts and nextword have
_MEMORY_MB, _ANSWER_SECONDS, _START_SECONDS = 1000, 5, 60
_SMALLER = "Build the model again with a lower --max-size, and without --exact."


class Check(NamedTuple):
    """A figure beside its limit."""

    name: str
    figure: str
    limit: str
    passed: bool
    remedy: str = _SMALLER


def check_budget(folder: Path, python: str) -> list[Check]:
    """Start the app from `folder`, ask it for a prediction, and measure."""
    largest = max(path.stat().st_size for path in folder.rglob("*")) / 10**6
    started = time.monotonic()
    command = sys.executable, "-B", "-m", "uvicorn", "app:app", "--port", 0
    with serving(*command, folder=folder, patience=_START_SECONDS) as (address, server):
        ready = time.monotonic()
        try:
            words = ask(address, "Thanks for the")
        except (OSError, WebSocketException) as error:
            raise NextwordError(f"The staged app started but did not answer: {error}.") from error
        answer, memory = time.monotonic() - ready, _peak_megabytes(server.pid)

    def at_most(name: str, figure: float, limit: float, unit: str) -> Check:
        return Check(name, f"{figure:.4g} {unit}", f"{limit:g} {unit}", figure <= limit)

    return [
        at_most("Largest file", round(largest, 2), LARGEST_FILE / 10**6, "MB"),
        at_most("Peak memory", round(memory), _MEMORY_MB, "MB"),
        at_most("Start-up", round(ready - started, 1), _START_SECONDS, "s"),
        at_most("Answer", round(answer, 3), _ANSWER_SECONDS, "s"),
        Check("Words offered", str(len(words)), "at least 1", bool(words), "Build from more text."),
        Check(
            "Python",
            python,
            " or ".join(HOST_PYTHONS),
            python in HOST_PYTHONS,
            "Deploy from one of those, or add --python-version 3.12.",
        ),
    ]


def _peak_megabytes(pid: int) -> float:
    """Linux and Windows record a peak. Elsewhere, memory after loading is the nearest figure."""
    status = Path(f"/proc/{pid}/status")
    if status.exists():
        return int(status.read_text().split("VmHWM:")[1].split()[0]) * 1024 / 10**6
    memory = psutil.Process(pid).memory_info()
    return getattr(memory, "peak_wset", memory.rss) / 10**6
