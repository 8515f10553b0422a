"""`nextword predict`."""

from pathlib import Path

import click

from nextword_cli.options import (
    choose_model,
    json_option,
    model_option,
    tables_only_option,
    texts,
)
from nextword_cli.output import print_json


@click.command()
@click.argument("text", nargs=-1)
@click.option("-k", "--top", "k", type=click.IntRange(1), default=5, help="How many words.")
@click.option("--complete", is_flag=True, help="Finish the last word instead.")
@click.option("--among", metavar="A,B,C", help="Rank just these words.")
@model_option
@tables_only_option
@json_option
def predict(
    text: tuple[str, ...],
    k: int,
    complete: bool,
    among: str | None,
    model: Path | None,
    tables_only: bool,
    as_json: bool,
) -> None:
    """Print the likeliest words after TEXT, best first.

    With no TEXT, answer each line of standard input with one line.
    """
    from nextword import Predictor

    if complete and among is not None:
        raise click.UsageError("Use --complete or --among, not both.")
    given = None if among is None else [word.strip() for word in among.strip(", ").split(",")]
    predictor = Predictor.load(choose_model(model), tables_only)
    for phrase in texts(text):
        suggestions = (
            predictor.complete(phrase, k) if complete else predictor.predict(phrase, k, given)
        )
        if as_json:
            print_json([suggestion._asdict() for suggestion in suggestions])
        else:
            click.echo(" ".join(suggestion.word for suggestion in suggestions))
