"""What the benchmarks share: timing a program, and test text."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import IO, NamedTuple, TypeVar

import click
import numpy as np

from build_model.corpus.reader import Reader, ReadOptions
from build_model.settings import Settings

Question = TypeVar("Question")

NEXTWORD = (sys.executable, "-m", "nextword_cli")

corpus_argument = click.argument(
    "corpus", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path)
)
model_option = click.option("--model", type=click.Path(path_type=Path), default="model")


class Run(NamedTuple):
    """A program that has finished."""

    seconds: float
    peak_megabytes: float
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.peak_megabytes:,.0f} MB of memory"


def timed(*command: object, stdin: IO[str] | None = None) -> Run:
    """Run a program to its end, under GNU time. A child of ours would inherit our peak memory."""
    arguments, started = list(map(str, command)), time.perf_counter()
    run = subprocess.run(
        ["time", "--format", "%M", *arguments], stdin=stdin, capture_output=True, check=False
    )
    if run.returncode:
        raise click.ClickException(f"This failed: {' '.join(arguments)}")
    kilobytes = int(run.stderr.split()[-1])
    return Run(time.perf_counter() - started, kilobytes * 1024 / 10**6, run.stdout.decode())


def time_each(answer: Callable[[Question], object], asked: Iterable[Question]) -> list[float]:
    """The seconds that each answer takes."""
    seconds = []
    for question in asked:
        started = time.perf_counter()
        answer(question)
        seconds.append(time.perf_counter() - started)
    return seconds


def documents_in(corpus: Sequence[Path]) -> list[str]:
    """All of them, in order."""
    return [text for batch in Reader(corpus, ReadOptions()).batches() for text in batch.documents]


def unseen_documents(corpus: Sequence[Path], count: int) -> list[str]:
    """A seeded sample of the documents on the test side of the default split."""
    share = Settings.test_share
    found: list[str] = []
    for batch in Reader(corpus, ReadOptions()).batches():
        found += batch.select(batch.places < share).documents[::50]
    return [found[at] for at in np.random.default_rng(0).permutation(len(found))[:count]]


def word_by_word(documents: Iterable[str]) -> list[str]:
    """What each document is after each of its words has been typed."""
    split = map(str.split, documents)
    return [" ".join(words[:n]) for words in split for n in range(1, len(words) + 1)]


def spread(seconds: Sequence[float]) -> str:
    """The median and the 95th percentile."""
    median, slow = np.percentile(seconds, [50, 95]) * 1000
    return f"median {median:,.2f} ms, 95th percentile {slow:,.2f} ms, of {len(seconds):,}"
