"""`nextword analyze`."""

from pathlib import Path
from typing import Any

import click

from nextword_cli.options import (
    corpus_options,
    json_option,
    language_option,
    open_corpus,
    report_option,
)
from nextword_cli.output import present


@click.command()
@corpus_options
@language_option
@click.option("--tokenized", is_flag=True, help="A line is a sentence of ready-made tokens.")
@click.option("--stream", is_flag=True, help="The input is one unbroken run of ready-made tokens.")
@click.option("--noise", is_flag=True, help="Also replace characters and words at random.")
@report_option
@json_option
def analyze(
    language: str, stream: bool, noise: bool, report: Path | None, as_json: bool, **options: Any
) -> None:
    """Measure how big and how predictable a corpus is.

    CORPUS defaults to data/raw. Use - for standard input.
    """
    from build_model.analysis.analyze import analyze as measure
    from build_model.analysis.report import SOURCES_SHOWN, analysis_report

    reader = open_corpus(options, {"tokenized": options["tokenized"] or stream})
    figures = measure(reader, language, stream, noise, None if as_json else SOURCES_SHOWN)
    present(reader, figures, analysis_report(figures), report, as_json)
