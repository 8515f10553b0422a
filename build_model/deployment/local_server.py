"""Run the app on this machine and ask it for words, as a browser would."""

import json
import re
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Timer
from typing import Any

from websockets.sync.client import connect

from nextword.errors import NextwordError


@contextmanager
def serving(
    *command: object, folder: Path | None = None, patience: float = 60
) -> Iterator[tuple[str, "subprocess.Popen[str]"]]:
    """Run a server that prints its loopback address. Gives the address and the process."""
    arguments = list(map(str, command))
    with subprocess.Popen(
        arguments, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        deadline, line = Timer(patience, process.kill), "it said nothing"
        deadline.start()
        try:
            for line in process.stdout or []:
                if address := re.search(r"http://127\.0\.0\.1:\d+", line):
                    deadline.cancel()
                    yield address[0] + "/", process
                    return
            raise NextwordError(
                f"The app stopped, or did not start in {patience:g} s: {line.strip()}"
            )
        finally:
            deadline.cancel()
            process.kill()


@contextmanager
def visit(address: str, patience: float = 60) -> Iterator[Callable[[dict[str, Any]], Any]]:
    """A new visitor, as a function that sets some of the page's inputs and gives the answer."""
    with connect(address.replace("http", "ws", 1) + "websocket/", proxy=None) as socket:
        socket.send(json.dumps({"method": "init", "data": {}}))

        def exchange(inputs: dict[str, Any]) -> Any:
            socket.send(json.dumps({"method": "update", "data": inputs}))
            while "custom" not in (message := json.loads(socket.recv(patience))):
                pass
            return message["custom"]

        yield exchange


def ask(address: str, text: str, patience: float = 60) -> list[str]:
    """The next words that a new visitor is offered."""
    with visit(address, patience) as exchange:
        answer = exchange({"query": {"number": 1, "before": text, "after": ""}})
    return [choice["word"] for choice in answer["suggestions"]["next"]]
