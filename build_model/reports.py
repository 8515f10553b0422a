"""A report, as text for the terminal or as one self-contained page."""

from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import pandas as pd
from htmltools import HTML, Tag, tags

from nextword.errors import NextwordError

ALL_SOURCES = "All sources"
_OPENING = '<!doctype html>\n<html lang="en" class="report">'


@dataclass(frozen=True)
class Table:
    """Cells by column, then by row."""

    title: str
    columns: dict[str, dict[str, str]]
    note: str = ""

    def frame(self) -> pd.DataFrame:
        """Rows in the order that they first appear."""
        rows = dict.fromkeys(row for cells in self.columns.values() for row in cells)
        return pd.DataFrame(self.columns, index=list(rows), dtype=object).fillna("")


@dataclass(frozen=True)
class Report:
    """The terminal gets the tables and notes, and the page the charts too."""

    title: str
    tables: list[Table]
    notes: list[str]
    charts: list[Tag]

    def text(self) -> str:
        """Control characters from a corpus are replaced, since a terminal would obey them."""
        tables = [(t.title, t.frame().to_string(), t.note) for t in self.tables if len(t.frame())]
        text = "\n\n".join([*("\n".join(filter(None, parts)) for parts in tables), *self.notes])
        return text.translate({code: "\ufffd" for code in range(32) if chr(code) != "\n"})

    def save(self, path: Path) -> None:
        """Write the page. All text in it is escaped, and it loads nothing."""
        style = (files("nextword.web") / "static" / "page.css").read_text("utf-8")
        head = tags.head(
            tags.meta(charset="utf-8"),
            tags.meta(name="viewport", content="width=device-width, initial-scale=1"),
            tags.title(self.title),
            tags.style(HTML(style)),
        )
        tables = [
            tags.figure(
                tags.figcaption(tags.h2(table.title), tags.p(table.note)),
                tags.div(HTML(table.frame().to_html(border=0, escape=True)), class_="scrolls"),
                class_="card",
            )
            for table in self.tables
            if len(table.frame())
        ]
        notes = [tags.p(note, class_="note") for note in self.notes]
        body = tags.body(
            tags.header(tags.h1(self.title)), notes, tags.div(self.charts, class_="charts"), tables
        )
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{_OPENING}\n{head}\n{body}\n</html>\n", "utf-8")


def check_report_path(path: Path | None) -> None:
    """Refuse, before any long work, to write over anything but an earlier report."""
    if path and path.is_file() and path.stat().st_size:
        with path.open(encoding="utf-8", errors="replace") as existing:
            if existing.read(len(_OPENING)) != _OPENING:
                raise NextwordError(f"{path} exists and is not a report. Choose another name.")
