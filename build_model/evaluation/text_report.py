"""An evaluation's figures as tables for the terminal."""

from typing import Any

import pandas as pd

from build_model.evaluation.targets import RANKS
from nextword.signals import SIGNALS


def text_report(figures: dict[str, Any]) -> str:
    """The same figures as ``--json`` gives."""
    rows = {
        name: {"words": f"{part['targets']:,}"}
        | _accuracy(part)
        | {
            "perplexity": f"{part['perplexity']:.1f}",
            "unknown": f"{part['unknown_rate']:.2%}",
            "baseline top-5": f"{part['baseline']['top5']:.2%}",
        }
        for name, part in [*figures["sources"].items(), ("All sources", figures)]
    }
    notes = "± is half of a 95% interval. The baseline always suggests the five commonest words."
    saved = (
        f"Keystrokes saved with five suggestions: {_with_margin(figures, 'keystrokes_saved')}, "
        f"on {figures['keystroke_words']:,} words."
    )
    mixture = _about_mixture(figures) if figures["signal_gains"] else []
    return "\n\n".join(filter(None, [_table(rows), notes, *mixture, saved, figures["caveat"]]))


def _about_mixture(figures: dict[str, Any]) -> list[str]:
    rows = {"Whole model": _accuracy(figures), "Tables alone": _accuracy(figures["tables"])}
    for name, gains in figures["signal_gains"].items():
        rows[f"Added by {SIGNALS[name]}"] = {
            f"top-{k}": f"{100 * gains[f'top{k}']:+.2f}" for k in RANKS
        }
    calibration = {
        name: {str(n): f"{part[key]:.1%}" for n, part in enumerate(figures["calibration"])}
        for name, key in (("Shown at", "shown"), ("Came true", "came_true"))
    }
    return [
        _table(rows),
        "What a signal adds is the points lost when it alone is left out.",
        _table(calibration, header=False),
        f"Scored {figures['targets']:,} of the {figures['test_words']:,} test words.",
    ]


def _accuracy(figures: dict[str, Any]) -> dict[str, str]:
    return {f"top-{k}": _with_margin(figures, f"top{k}") for k in RANKS}


def _with_margin(figures: dict[str, Any], key: str) -> str:
    low, high = figures[f"{key}_interval"]
    return f"{figures[key]:.2%} ±{50 * (high - low):.2f}"


def _table(rows: dict[str, dict[str, str]], header: bool = True) -> str:
    return str(pd.DataFrame.from_dict(rows, orient="index").to_string(header=header))
