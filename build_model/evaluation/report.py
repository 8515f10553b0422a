"""An evaluation as tables and charts."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from build_model.evaluation.targets import RANKS
from build_model.reports import ALL_SOURCES, Report, Table
from nextword.signals import SIGNALS
from nextword.web.charts import bar_chart
from nextword.web.model_tab import accuracy_charts

Figures = dict[str, Any]
_BREAKDOWNS = {
    "by_context_length": "By words before it in its document",
    "by_word_frequency": "By the word's rank in frequency",
}


def evaluation_report(figures: Figures) -> Report:
    """The same figures as ``--json`` gives."""
    sources = {
        name: {"words": f"{part['targets']:,}"}
        | _accuracy(part)
        | {
            "perplexity": f"{part['perplexity']:.1f}",
            "unknown": f"{part['unknown_rate']:.2%}",
            "baseline top-5": f"{part['baseline']['top5']:.2%}",
        }
        for name, part in [*figures["sources"].items(), (ALL_SOURCES, figures)]
    }
    about = "± is half of a 95% interval. The baseline always suggests the five commonest words."
    tables, charts = [_by_rows("Accuracy", sources, about)], accuracy_charts(figures)
    if figures["signal_gains"]:
        tables.append(_signals(figures))
    for key, title in _BREAKDOWNS.items():
        groups = figures[key].items()
        cells = {
            name: {"words": f"{g['targets']:,}", "top-5": f"{g['top5']:.1%}"} for name, g in groups
        }
        tables.append(Table(title, cells))
        bars = [(name, group["top5"], f"{group['top5']:.1%}") for name, group in groups]
        charts.append(bar_chart(title, "How often the word is among the five.", bars))
    shown = {
        f"{part['shown']:.1%}": {"came true": f"{part['came_true']:.1%}"}
        for part in figures["calibration"]
    }
    misses = figures["commonest_misses"].items()
    tables += [
        Table("By the probability shown", shown),
        Table("Commonest misses", {word: {"times": f"{n:,}"} for word, n in misses}),
    ]
    charts.append(
        bar_chart(
            "Commonest misses", "Times not among the five.", [(w, n, f"{n:,}") for w, n in misses]
        )
    )
    notes = [
        f"Scored {figures['targets']:,} of the {figures['test_words']:,} test words. The "
        f"breakdowns are on {figures['sample_words']:,} of them.",
        f"Keystrokes saved with five suggestions: {_with_margin(figures, 'keystrokes_saved')}, "
        f"on {figures['keystroke_words']:,} words.",
        figures["caveat"],
    ]
    return Report("Model evaluation", tables, list(filter(None, notes)), charts)


def _signals(figures: Figures) -> Table:
    rows = {"Whole model": _accuracy(figures), "Tables alone": _accuracy(figures["tables"])}
    for name, gains in figures["signal_gains"].items():
        rows[f"Added by {SIGNALS[name]}"] = {
            f"top-{k}": f"{100 * gains[f'top{k}']:+.2f}" for k in RANKS
        }
    return _by_rows(
        "Signals", rows, "What a signal adds is the points lost when it alone is left out."
    )


def _accuracy(figures: Figures) -> dict[str, str]:
    return {f"top-{k}": _with_margin(figures, f"top{k}") for k in RANKS}


def _with_margin(figures: Figures, key: str) -> str:
    low, high = figures[f"{key}_interval"]
    return f"{figures[key]:.2%} ±{50 * (high - low):.2f}"


def _by_rows(title: str, rows: Mapping[str, dict[str, str]], note: str) -> Table:
    return Table(title, pd.DataFrame.from_dict(rows, orient="index").to_dict(), note)
