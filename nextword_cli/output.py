"""Output that several subcommands share."""

import json
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from build_model.corpus.reader import Reader
    from build_model.reports import Report

_FILES_SHOWN = 25


def describe_reading(reader: "Reader") -> str:
    """What was read, which way, and what was skipped."""
    read = [
        f"Read {file.name}: {file.documents:,} documents, by {file.read_as}, {file.encoding}"
        for file in reader.read
    ]
    skipped = [f"Skipped {name}: {reason}" for name, reason in reader.skipped.items()]
    lines: list[str] = []
    for some, verb in ((read, "Read"), (skipped, "Skipped")):
        lines += islice(some, _FILES_SHOWN)
        if len(some) > _FILES_SHOWN:
            lines.append(f"{verb} {len(some) - _FILES_SHOWN:,} more files, which --json lists")
    return "\n".join(lines)


def print_json(result: object) -> None:
    """On one line, so that several results make JSON Lines."""
    click.echo(json.dumps(result))


def present(
    reader: "Reader", figures: dict[str, Any], report: "Report", page: Path | None, as_json: bool
) -> None:
    """Print what was measured of a corpus, and write its page if one was asked for."""
    click.echo(describe_reading(reader), err=True)
    if as_json:
        print_json(figures | {"skipped": reader.skipped})
    else:
        click.echo(report.text())
    if page:
        report.save(page)
        click.echo(f"Wrote {page}.", err=True)
