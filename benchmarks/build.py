"""Build and evaluate the tables, beside KenLM building from the same 60%, already tokenised."""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np

from benchmarks.common import NEXTWORD, corpus_argument, timed
from build_model.corpus.encode import encode
from build_model.corpus.reader import Reader, ReadOptions
from build_model.settings import Settings
from nextword.model import Model
from nextword.tokenizer import END_ID, START_ID, UNKNOWN_ID


@click.command()
@corpus_argument
@click.option("--mixture", is_flag=True, help="Also time and score a plain build.")
def main(corpus: tuple[Path, ...], mixture: bool) -> None:
    """CORPUS should be unpacked. KenLM's lmplz and build_binary must be on PATH."""
    if not (shutil.which("lmplz") and shutil.which("build_binary")):
        raise click.ClickException("Put KenLM's lmplz and build_binary on PATH.")
    with TemporaryDirectory() as scratch:
        model, text, arpa = (Path(scratch, name) for name in ("model", "text", "lm.arpa"))
        ours = _build(corpus, model, "--tables-only")
        _evaluate(corpus, model)
        _write_training_tokens(corpus, model, text)
        estimate = timed(
            *("lmplz", "-o", 4, "-S", "8G", "-T", scratch, "--discount_fallback"),
            *("--prune", 0, 1, 1, 1, "--text", text, "--arpa", arpa),
        )
        pack = timed("build_binary", "-q", 8, "-b", 8, "-a", 255, "trie", arpa, f"{arpa}.trie")
        click.echo(f"KenLM: {estimate.seconds:.1f} s + {pack.seconds:.1f} s")
        click.echo(f"We are {(estimate.seconds + pack.seconds) / ours:.2f} times as fast.")
        if mixture:
            _build(corpus, model)
            _evaluate(corpus, model)


def _build(corpus: tuple[Path, ...], model: Path, *options: str) -> float:
    run = timed(*NEXTWORD, "build", *corpus, "--out", model, "--force", *options)
    size = sum(path.stat().st_size for path in model.iterdir()) / 10**6
    click.echo(
        f"{' '.join(['build', *options])}: {run.seconds:.1f} s, "
        f"{run.peak_megabytes:.0f} MB of memory, {size:.2f} MB on disk"
    )
    return run.seconds


def _evaluate(corpus: tuple[Path, ...], model: Path) -> None:
    run = timed(*NEXTWORD, "evaluate", *corpus, "--model", model, "--json")
    figures = json.loads(run.output)
    click.echo(
        f"evaluate: {run.seconds:.1f} s for {figures['targets']:,} words; top-1 "
        f"{figures['top1']:.2%}, top-5 {figures['top5']:.2%} "
        f"(tables {figures['tables']['top5']:.2%}), "
        f"keystrokes saved {figures['keystrokes_saved']:.1%}"
    )


def _write_training_tokens(corpus: tuple[Path, ...], model: Path, path: Path) -> None:
    """A sentence a line, in the model's own vocabulary, so that both count the same n-grams."""
    vocabulary = Model.load(model).vocabulary
    batches = Reader(corpus, ReadOptions()).batches()
    training = encode(
        (b.select(b.places >= Settings.test_share) for b in batches), vocabulary.tokenizer
    )
    spelt = np.array([f"{word} " for word in vocabulary.words], object)
    spelt[[UNKNOWN_ID, START_ID, END_ID]] = "<rare> ", "", "\n"
    by_form = spelt[vocabulary.ids(training.forms)]
    with path.open("w", encoding="utf-8") as file:
        file.writelines(training.map(lambda shard: "".join(by_form[shard.tokens])))


if __name__ == "__main__":
    main()
