"""`nextword build`."""

import signal
import time
from pathlib import Path
from typing import Any

import click

from build_model.settings import Resources, Settings
from nextword.signals import SIGNALS
from nextword_cli.options import (
    Number,
    Size,
    corpus_options,
    json_option,
    language_option,
    open_corpus,
)
from nextword_cli.output import describe_reading, print_json


@click.command()
@corpus_options
@click.option(
    "--out", type=click.Path(path_type=Path), default="model", metavar="DIR", help="Where to write."
)
@click.option("--force", is_flag=True, help="Replace the model that is there.")
@click.option(
    "--test-share",
    type=Number(0, 1, max_open=True),
    default=Settings.test_share,
    help="Share of documents kept for testing.",
)
@click.option(
    "--min-count",
    type=click.IntRange(1),
    default=Settings.min_count,
    help="Rarer words are pooled as one.",
)
@click.option(
    "--max-size", type=Number(0.02), default=Settings.max_size, help="Megabytes for the tables."
)
@language_option
@click.option(
    "--profanity",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Your own list of words never to suggest.",
)
@click.option("--keep-profanity", is_flag=True, help="Filter no words.")
@click.option("--keep-spelling", is_flag=True, help="Correct no spellings.")
@click.option("--tables-only", is_flag=True, help="Stop after the Kneser-Ney tables.")
@click.option("--neural", is_flag=True, help="Also train the small network. Needs PyTorch.")
@click.option(
    "--neural-minutes",
    type=Number(0, min_open=True),
    default=Settings.neural_minutes,
    help="How long to train it in all, with the time in its checkpoint.",
)
@click.option(
    "--checkpoints",
    type=click.Path(file_okay=False, path_type=Path),
    default=Settings.checkpoints,
    metavar="DIR",
    help="Where training saves its progress and resumes from.",
)
@click.option("--tokenized", is_flag=True, help="A line is a sentence of ready-made tokens.")
@click.option("--exact", is_flag=True, help="No pruning and no quantisation.")
@click.option(
    "--memory",
    type=Size(),
    default=f"{Resources.memory // 10**9}GB",
    help="Counting that would take more goes through the work folder.",
)
@click.option(
    "--work",
    type=click.Path(exists=True, file_okay=False, writable=True, path_type=Path),
    metavar="DIR",
    help="Where to make the work folder. By default, where the model goes.",
)
@click.option("--scheduler", metavar="ADDRESS", help="Count on a Dask cluster. Needs --work.")
@json_option
def build(out: Path, force: bool, as_json: bool, **options: Any) -> None:
    """Build a model from text files, folders, archives or tables.

    CORPUS defaults to data/raw. Use - for standard input.
    """
    from build_model import pipeline

    for one, other in (("profanity", "keep_profanity"), ("neural", "tables_only")):
        if options[one] and options[other]:
            raise click.UsageError(f"Use --{one} or --{other.replace('_', '-')}, not both.")
    resources = Resources(*map(options.pop, ("memory", "work", "scheduler")))
    if resources.scheduler and not resources.work:
        raise click.UsageError("--scheduler needs --work, a folder that every worker shares.")
    for ending in signal.Signals:  # clean up as on Ctrl-C, but respect nohup
        if ending.name in ("SIGTERM", "SIGHUP") and signal.getsignal(ending) == signal.SIG_DFL:
            signal.signal(ending, signal.default_int_handler)
    started = time.monotonic()
    reader = open_corpus(options, {"tokenized": options["tokenized"]})
    manifest = pipeline.build(reader, out, Settings(**options), resources, force)
    seconds = time.monotonic() - started
    if as_json:
        print_json(manifest | {"skipped": reader.skipped, "seconds": seconds})
    else:
        click.echo(f"{describe_reading(reader)}\n{_describe_model(manifest)}")
        click.echo(f"Built the model in {out} in {seconds:.1f} s.")


def _describe_model(manifest: dict[str, Any]) -> str:
    corpus, tables = manifest["corpus"], manifest["tables"]
    signals = manifest["mixture"]["signals"] if "mixture" in manifest else ["ngrams"]
    megabytes = sum(file["bytes"] for file in manifest["files"].values()) / 10**6
    lines = [
        f"Trained on {corpus['training_words']:,} words in {corpus['training_documents']:,} of "
        f"{corpus['documents']:,} documents (test share {manifest['settings']['test_share']:g})",
        f"Vocabulary: {corpus['vocabulary']:,} words, with {corpus['corrections']:,} spellings "
        f"corrected and {corpus['pooled_words'] / corpus['training_words']:.1%} of the text pooled",
        *(
            f"{order}-grams: {kept:,} kept of {seen:,}"
            for order, (kept, seen) in enumerate(
                zip(tables["kept"], tables["seen"], strict=True), 1
            )
        ),
        f"Signals: {', '.join(map(SIGNALS.__getitem__, signals))}",
        f"Size: {megabytes:.2f} MB in {len(manifest['files'])} Parquet files",
    ]
    return "\n".join(lines)
