"""`nextword download`."""

from pathlib import Path

import click

from nextword_cli.options import DEFAULT_CORPUS

_NAME = "Coursera-SwiftKey.zip"
_ADDRESS = f"https://d396qusza40orc.cloudfront.net/dsscapstone/dataset/{_NAME}"


@click.command()
@click.option("--url", default=_ADDRESS, help="Where to get it.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default=DEFAULT_CORPUS,
    metavar="DIR",
    help="Where to put it.",
)
def download(url: str, out: Path) -> None:
    """Fetch the Twitter, news and blog corpus."""
    from build_model.download import download as fetch

    path = out / _NAME
    if path.exists():
        click.echo(f"{path} is already there. Delete it to fetch it again.", err=True)
    else:
        fetch(url, path)
    click.echo(f"To build from it: nextword build {path} --include en_US --out my-model")
