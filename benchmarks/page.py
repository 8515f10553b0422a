"""The app on loopback: its start, a key in Chromium, and many visitors at once."""

import asyncio
import json
import shutil
import time
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, build_opener

import click
import psutil
from playwright.sync_api import sync_playwright
from websockets.asyncio.client import connect

from benchmarks.common import (
    NEXTWORD,
    corpus_argument,
    model_option,
    spread,
    time_each,
    unseen_documents,
)
from build_model.deployment.local_server import ask, serving, visit
from nextword.context import LONGEST_TEXT
from nextword.web.app import LONGEST_SAMPLE

_KEYS_A_SECOND = 5
_TIME_KEYS = """() => {
  window.delays = [];
  let pressed;
  addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
  new MutationObserver(() => delays.push((performance.now() - pressed) / 1000))
    .observe(document.getElementById("write"), { attributeFilter: ["data-answered"] });
}"""


@click.command()
@corpus_argument
@model_option
@click.option("--visitors", default=50)
@click.option("--seconds", default=60, help="The length of each round of typing.")
@click.option("--rounds", default=3)
def main(corpus: tuple[Path, ...], model: Path, visitors: int, seconds: int, rounds: int) -> None:
    """Type test documents from CORPUS. Chromium must be on PATH."""
    text = " ".join(unseen_documents(corpus, 10_000))
    keys = seconds * _KEYS_A_SECOND
    started = time.perf_counter()
    with serving(*NEXTWORD, "serve", "--port", 0, "--model", model) as (address, server):

        def memory() -> str:
            return f"{psutil.Process(server.pid).memory_info().rss / 10**6:.0f} MB resident"

        ask(address, "Thanks for the")
        click.echo(f"First answer {time.perf_counter() - started:.2f} s after starting; {memory()}")
        click.echo(f"Key to suggestions in Chromium: {spread(_in_browser(address, text[-300:]))}")
        click.echo(f"After one visitor: {memory()}")
        _time_tabs(address, text)
        for number in range(rounds):
            firsts = range(number * visitors * keys, (number + 1) * visitors * keys, keys)
            delays = asyncio.run(_crowd(address, [text[at : at + keys] for at in firsts]))
            unanswered = visitors * keys - len(delays)
            click.echo(
                f"{visitors} visitors: {spread(delays)}; {unanswered} unanswered; {memory()}"
            )


def _in_browser(address: str, text: str) -> list[float]:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(address)
        page.wait_for_selector("#write[data-answered]")
        page.evaluate(_TIME_KEYS)
        page.keyboard.type(text.encode("ascii", "ignore").decode(), delay=60)
        return list(page.evaluate("delays"))


def _time_tabs(address: str, text: str) -> None:
    """From a message to its answer, for the work that a plain key does not ask for."""
    pages = [text[at : at + LONGEST_TEXT] for at in range(0, 20 * LONGEST_TEXT, LONGEST_TEXT)]
    query = {"number": 0, "before": "", "after": ""}
    games = [{"letters": letters, "history": 5, "passage": pages[0]} for letters in (False, True)]
    turns = [{"move": {"guess": None, "turn": n}} for n in range(100)]
    inputs: dict[str, list[dict[str, Any]]] = {
        "Write, a long paste": [{"query": query | {"before": page}} for page in pages],
        "Write, with reasons": [
            {"query": query | {"before": text[:n], "why": True}} for n in range(300)
        ],
        "Write, the longest sample": [
            {"sample": text[n:][:LONGEST_SAMPLE], "query": query | {"number": n}} for n in range(3)
        ],
        "Play, by word": [{"move": games[0]}, *turns],
        "Play, by letter": [{"move": games[1]}, *turns],
    }
    for name, messages in inputs.items():
        with visit(address) as exchange:
            click.echo(f"{name}: {spread(time_each(exchange, messages))}")
    fetch = build_opener(ProxyHandler({})).open
    loads = time_each(lambda page: fetch(page).read(), [address] * 20)
    click.echo(f"Model, which comes with the page: {spread(loads)}")


async def _crowd(address: str, texts: list[str]) -> list[float]:
    offsets = (number / len(texts) / _KEYS_A_SECOND for number in range(len(texts)))
    visits = (
        _visit(address, text, 1 + offset) for text, offset in zip(texts, offsets, strict=True)
    )
    return [delay for delays in await asyncio.gather(*visits) for delay in delays]


async def _visit(address: str, text: str, wait: float) -> list[float]:
    """Type at a steady pace, answered or not. A delay runs from when its key was due."""
    first = time.perf_counter() + wait
    due = [first + number / _KEYS_A_SECOND for number in range(len(text))]
    delays: list[float] = []
    async with connect(address.replace("http", "ws") + "websocket/", proxy=None) as socket:
        await socket.send(json.dumps({"method": "init", "data": {}}))

        async def listen() -> None:
            while len(delays) < len(text):
                if answer := json.loads(await socket.recv()).get("custom"):
                    delays.append(time.perf_counter() - due[answer["suggestions"]["number"]])

        listening = asyncio.create_task(listen())
        for number, moment in enumerate(due):
            await asyncio.sleep(moment - time.perf_counter())
            query = {"number": number, "before": text[: number + 1], "after": ""}
            await socket.send(json.dumps({"method": "update", "data": {"query": query}}))
        await asyncio.wait([listening], timeout=5)
        listening.cancel()
    return delays


if __name__ == "__main__":
    main()
