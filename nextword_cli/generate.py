"""`nextword generate`."""

from pathlib import Path

import click

from nextword_cli.options import (
    Number,
    choose_model,
    json_option,
    model_option,
    tables_only_option,
)
from nextword_cli.output import print_json


@click.command()
@click.argument("text", nargs=-1)
@click.option("-n", "--words", type=click.IntRange(1, 100_000), default=30, help="How many words.")
@click.option("--seed", type=click.IntRange(0), help="The same seed gives the same text.")
@click.option(
    "--temperature", type=Number(0), default=1.0, help="Lower is safer, higher is wilder."
)
@model_option
@tables_only_option
@json_option
def generate(
    text: tuple[str, ...],
    words: int,
    seed: int | None,
    temperature: float,
    model: Path | None,
    tables_only: bool,
    as_json: bool,
) -> None:
    """Print TEXT and a continuation sampled from the model."""
    from nextword import Predictor

    start = " ".join(text)
    predictor = Predictor.load(choose_model(model), tables_only)
    continuation = predictor.generate(start, words, seed=seed, temperature=temperature)
    if as_json:
        print_json({"text": start, "continuation": continuation})
    else:
        click.echo(f"{start.rstrip()} {continuation}".lstrip())
