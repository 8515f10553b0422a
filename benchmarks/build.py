"""Time the commands that read a corpus, on corpora of many sizes and shapes."""

import csv
import json
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np

from benchmarks.common import NEXTWORD, corpus_argument, documents_in, timed

_FILES, _COLUMNS = 10_000, 300


def _write_shapes(corpus: Sequence[Path], folder: Path) -> list[Path]:
    """The usual file, the many files and the wide table all hold the same fiftieth of the text."""
    everything = documents_in(corpus)
    usual = everything[::50]
    texts = {"tiny.txt": usual[:200], "usual.txt": usual, "huge.txt": everything}
    texts |= {f"many/{n}.txt": usual[n::_FILES] for n in range(_FILES)}
    (folder / "many").mkdir()
    for name, lines in texts.items():
        with (folder / name).open("w", encoding="utf-8") as file:
            file.writelines(f"{line}\n" for line in lines)
    random = np.random.default_rng(0)
    with (folder / "wide.csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow([*(f"answer {n}" for n in range(_COLUMNS)), "comment"])
        table.writerows([*random.integers(1000, size=_COLUMNS).tolist(), text] for text in usual)
    return [folder / name for name in ("tiny.txt", "usual.txt", "many", "wide.csv", "huge.txt")]


@click.command()
@corpus_argument
@click.option("--mixture", is_flag=True, help="Time plain builds, not --tables-only.")
@click.option("--also", type=click.Path(exists=True), multiple=True, help="Another corpus, as is.")
def main(corpus: tuple[Path, ...], mixture: bool, also: tuple[str, ...]) -> None:
    """Build from, evaluate on and analyse each shape of CORPUS."""
    with TemporaryDirectory() as scratch:
        model = Path(scratch, "model")
        for text in [*_write_shapes(corpus, Path(scratch)), *map(Path, also)]:
            options = ["--force"] if mixture else ["--force", "--tables-only"]
            click.echo(text.name)
            click.echo(f"  build: {timed(*NEXTWORD, 'build', text, '--out', model, *options)}")
            run = timed(*NEXTWORD, "evaluate", text, "--model", model, "--json")
            figures = json.loads(run.output)
            click.echo(f"  evaluate: {run}; top-5 {figures['top5']:.2%} of {figures['targets']:,}")
            click.echo(f"  analyze: {timed(*NEXTWORD, 'analyze', text)}")


if __name__ == "__main__":
    main()
