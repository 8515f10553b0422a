"""Options that several subcommands share."""

import io
import math
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from build_model.settings import Settings

if TYPE_CHECKING:
    from build_model.corpus.reader import Reader

Command = TypeVar("Command", bound=Callable[..., None])

DEFAULT_CORPUS = Path("data/raw")

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
model_option = click.option(
    "--model",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The model. By default ./model if there is one, else the shipped model.",
)
language_option = click.option(
    "--language",
    default=Settings.language,
    metavar="CODE",
    help="Chooses the lists of profanity, abbreviations and misspellings.",
)
tables_only_option = click.option(
    "--tables-only", is_flag=True, help="Use the Kneser-Ney tables and nothing else."
)


class Number(click.FloatRange):
    """A range that also refuses "nan" and "inf"."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        """The number, if it is finite and in range."""
        number = super().convert(value, param, ctx)
        return number if math.isfinite(number) else self.fail(f"{value} is no number.", param, ctx)


class Size(click.ParamType[int]):
    """Bytes, from a number and its unit. Programs disagree on what a bare number means."""

    name = "size"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        """The number of bytes."""
        parts = re.fullmatch(r"(\d{1,9}(?:\.\d+)?) ?([mgt])(i?)b?", value.lower())
        if not parts or not float(parts[1]):
            self.fail(f"{value!r} is not a size with a unit, such as 4GB or 800MB.", param, ctx)
        return int(float(parts[1]) * (1024 if parts[3] else 1000) ** "bkmgt".index(parts[2]))


def choose_model(path: Path | None) -> Path:
    """The model folder to use, which is named on standard error."""
    from nextword.folder import MANIFEST, shipped_model

    if path is None and not Path("model", MANIFEST).exists():
        click.echo("Using the shipped model.", err=True)
        return shipped_model()
    path = path or Path("model")
    click.echo(f"Using the model in {path}.", err=True)
    return path


def _check_encoding(_context: click.Context, _option: click.Parameter, name: str | None) -> Any:
    try:
        io.TextIOWrapper(io.BytesIO(), name)
    except LookupError as error:
        raise click.BadParameter(f"{name!r} is not the name of a text encoding.") from error
    return name


def corpus_options(command: Command) -> Command:
    """CORPUS and the options that say how to read it, for `open_corpus`."""
    layouts = click.Choice(["auto", "lines", "paragraphs"])
    options = [
        click.argument("corpus", nargs=-1, type=click.Path(path_type=Path, allow_dash=True)),
        click.option(
            "--include",
            multiple=True,
            metavar="PATTERN",
            help="Read only files whose name has this in it. Can be repeated.",
        ),
        click.option("--column", metavar="NAME", help="The column of a table that holds the text."),
        click.option(
            "--encoding",
            metavar="NAME",
            callback=_check_encoding,
            help="Needed unless the text is UTF-8, UTF-16 or Windows-1252.",
        ),
        click.option("--layout", type=layouts, help="A document a line, or wrapped paragraphs."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def open_corpus(options: dict[str, Any], settings: Mapping[str, Any]) -> "Reader":
    """A reader for `corpus_options`, which it takes out of `options`. `settings` fill gaps."""
    from build_model.corpus.reader import Reader, ReadOptions

    options["layout"] = options["layout"] or settings.get("layout") or "auto"
    options["column"] = options["column"] or settings.get("column")
    how = ReadOptions(*map(options.pop, ("include", "column", "encoding", "layout")))
    return Reader(options.pop("corpus") or [DEFAULT_CORPUS], how, settings["tokenized"])


def _check_report(_context: click.Context, _option: click.Parameter, path: Path | None) -> Any:
    from build_model.reports import check_report_path

    check_report_path(path)
    return path


report_option = click.option(
    "--report",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=_check_report,
    metavar="FILE.html",
    help="Also write one self-contained page with charts.",
)


def texts(arguments: tuple[str, ...]) -> Iterable[str]:
    """The TEXT on the command line or, if there is none, each line of standard input."""
    if arguments:
        return [" ".join(arguments).encode(errors="replace").decode()]
    lines = click.open_file("-", encoding="utf-8-sig", errors="replace")
    return (line.rstrip("\r\n") for line in lines)
