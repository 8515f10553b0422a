"""Build from a synthetic corpus ten times the size of the real one, in bounded memory."""

import json
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmarks.common import NEXTWORD, corpus_argument, timed
from build_model.corpus.reader import Reader, ReadOptions

_REPLACED = 0.15  # of words, by others drawn from the same text, which makes new n-grams
_RESPELT = 0.002  # of words, by new ones, so that the list of distinct words grows too


def perturb(documents: list[str], random: np.random.Generator) -> list[str]:
    """The same number of words in each document, some of them changed."""
    split = pc.ascii_split_whitespace(pa.array(documents))
    words = split.flatten()
    luck, chosen = random.random(len(words)), np.arange(len(words))
    replaced, respelt = np.flatnonzero(luck < _REPLACED), np.flatnonzero(luck > 1 - _RESPELT)
    chosen[replaced] = random.integers(len(words), size=len(replaced))
    chosen[respelt] = len(words) + np.arange(len(respelt))
    letters = random.integers(ord("a"), ord("z") + 1, len(respelt), np.uint8).view("S1")
    prefixes = pa.array(letters.astype(str), pa.string())
    new_words = pc.binary_join_element_wise(prefixes, words.take(respelt), "")
    changed = pa.concat_arrays([words, new_words]).take(chosen)
    return pc.binary_join(pa.ListArray.from_arrays(split.offsets, changed), " ").to_pylist()


def write_synthetic(corpus: Sequence[Path], folder: Path, times: int) -> int:
    """Write `times` seeded perturbations of a corpus, a file each, and count their words."""
    random, words = np.random.default_rng(0), 0
    for batch in Reader(corpus, ReadOptions()).batches():
        words += times * sum(len(document.split()) for document in batch.documents)
        for copy in range(times):
            with (folder / f"synthetic-{copy}.txt").open("a", encoding="utf-8") as file:
                file.write("\n".join(perturb(batch.documents, random)) + "\n")
    return words


@click.command()
@corpus_argument
@click.option("--times", default=10)
@click.option("--memory", default="4GB")
@click.option("--mixture", is_flag=True, help="Time plain builds, not --tables-only.")
def main(corpus: tuple[Path, ...], times: int, memory: str, mixture: bool) -> None:
    """CORPUS should be unpacked. The temporary folder needs 40 times its size, on a disk."""
    with TemporaryDirectory() as scratch, TemporaryDirectory() as synthetic:
        words = write_synthetic(corpus, Path(synthetic), times)
        click.echo(f"The synthetic corpus has {words:,} words.")
        options = ["--out", Path(scratch, "model"), "--force", "--json", "--memory", memory]
        results = []
        for name, text in (("Real", corpus), ("Synthetic", [synthetic])):
            run = timed(*NEXTWORD, "build", *text, *options, *["--tables-only"] * (not mixture))
            fourgrams = json.loads(run.output)["tables"]["seen"][-1]
            click.echo(f"{name}: {run}, {fourgrams:,} distinct 4-grams")
            results.append(np.array([run.seconds, fourgrams]))
    time, distinct = results[1] / results[0]
    click.echo(f"That is {time:.1f} times the time, for {distinct:.1f} times the 4-grams.")


if __name__ == "__main__":
    main()
