"""`nextword predict`."""

from pathlib import Path

import click

from nextword_cli.options import (
    choose_model,
    json_option,
    model_option,
    print_json,
    tables_only_option,
)


@click.command()
@click.argument("text", nargs=-1)
@click.option("-k", "--top", "k", type=click.IntRange(1), default=5, help="How many words.")
@click.option("--complete", is_flag=True, help="Finish the last word instead.")
@model_option
@tables_only_option
@json_option
def predict(
    text: tuple[str, ...],
    k: int,
    complete: bool,
    model: Path | None,
    tables_only: bool,
    as_json: bool,
) -> None:
    """Print the likeliest words after TEXT, best first.

    With no TEXT, answer each line of standard input with one line.
    """
    from nextword import Predictor

    predictor = Predictor.load(choose_model(model), tables_only)
    lines = click.open_file("-", encoding="utf-8-sig", errors="replace")
    for phrase in [" ".join(text)] if text else (line.rstrip("\r\n") for line in lines):
        suggestions = (predictor.complete if complete else predictor.predict)(phrase, k)
        if as_json:
            print_json([suggestion._asdict() for suggestion in suggestions])
        else:
            click.echo(" ".join(suggestion.word for suggestion in suggestions))
