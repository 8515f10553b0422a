"""`nextword score`."""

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
@model_option
@tables_only_option
@json_option
def score(text: tuple[str, ...], model: Path | None, tables_only: bool, as_json: bool) -> None:
    """Print the log10 probability of each word and line of TEXT, and each line's perplexity.

    With no TEXT, score each line of standard input.
    """
    from nextword import Predictor

    predictor = Predictor.load(choose_model(model), tables_only)
    for line in (line for some in texts(text) for line in some.split("\n")):
        scored = predictor.score(line)
        if as_json:
            tokens = [token._asdict() for token in scored.tokens]
            print_json({"text": line} | scored._asdict() | {"tokens": tokens})
            continue
        for token, log_p, known in scored.tokens:
            click.echo(f"{log_p:9.3f}  {token}{'' if known else '  (unknown)'}")
        click.echo(
            f"{scored.log10_probability:9.3f}  in all, by the {scored.model}; "
            f"perplexity {scored.perplexity:.1f}\n"
        )
