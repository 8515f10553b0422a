"""`nextword export`."""

from pathlib import Path

import click

from nextword_cli.options import choose_model, model_option


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@model_option
def export(file: Path, model: Path | None) -> None:
    """Write the Kneser-Ney tables as an ARPA file."""
    from build_model.arpa import export_arpa
    from nextword.model import Model

    counts = export_arpa(Model.load(choose_model(model), tables_only=True), file)
    click.echo(f"Wrote {sum(counts):,} n-grams to {file}.", err=True)
