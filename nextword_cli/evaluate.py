"""`nextword evaluate`."""

from pathlib import Path
from typing import Any

import click

from nextword_cli.options import (
    choose_model,
    corpus_options,
    json_option,
    model_option,
    open_corpus,
    report_option,
    tables_only_option,
)
from nextword_cli.output import present


@click.command()
@corpus_options
@model_option
@click.option("--no-split", is_flag=True, help="Score every document, for text new to the model.")
@tables_only_option
@click.option(
    "--sample",
    type=click.IntRange(1),
    default=200_000,
    metavar="WORDS",
    help="How many test words to score with a mixed model. Tables alone score them all.",
)
@click.option(
    "--all", "everything", is_flag=True, help="Score every test word, however long it takes."
)
@click.option("--save", is_flag=True, help="Keep the figures with the model, for its page.")
@report_option
@json_option
def evaluate(
    model: Path | None,
    no_split: bool,
    tables_only: bool,
    sample: int,
    everything: bool,
    save: bool,
    report: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Measure accuracy on the test split of a corpus.

    CORPUS defaults to data/raw. Use - for standard input.
    """
    from build_model.evaluation.evaluate import evaluate as measure
    from build_model.evaluation.record import save_evaluation
    from build_model.evaluation.report import evaluation_report
    from nextword.model import Model

    if save and tables_only:
        raise click.UsageError(
            "--save keeps the whole model's figures, so leave out --tables-only."
        )
    loaded = Model.load(choose_model(model), tables_only)
    reader = open_corpus(options, loaded.folder.manifest["settings"])
    figures = measure(loaded, reader, no_split, None if everything else sample)
    present(reader, figures, evaluation_report(figures), report, as_json)
    if save:
        save_evaluation(loaded.folder, figures)
