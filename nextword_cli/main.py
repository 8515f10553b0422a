"""The command group, and the one place where errors become messages."""

import io
import logging
import sys
from typing import Any

import click

from nextword import NextwordError
from nextword_cli.analyze import analyze
from nextword_cli.build import build
from nextword_cli.deploy import deploy
from nextword_cli.download import download
from nextword_cli.evaluate import evaluate
from nextword_cli.export import export
from nextword_cli.generate import generate
from nextword_cli.predict import predict
from nextword_cli.score import score
from nextword_cli.serve import serve


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except NextwordError as error:
            raise click.ClickException(str(error)) from error
        except MemoryError as error:
            raise click.ClickException(
                "Out of memory. Try a lower --memory or less text."
            ) from error
        except BrokenPipeError:
            raise  # click ends quietly
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{where}{error.strerror or error}.") from error


class _ToStandardError(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        click.echo(record.getMessage(), err=True)


@click.group(
    cls=_Commands,
    commands=[analyze, build, deploy, download, evaluate, export, generate, predict, score, serve],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(package_name="nextword")
def main() -> None:
    """Suggest the next word, and build and measure the models that do."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a narrow console cannot show every word
    progress = logging.getLogger("build_model")
    progress.setLevel(logging.INFO)
    progress.handlers = [_ToStandardError()]
