"""An analysis as tables and charts."""

from collections.abc import Callable
from typing import Any

from htmltools import Tag

from build_model.analysis.interpolation import SWEEP_STEPS
from build_model.reports import ALL_SOURCES, Report, Table
from nextword.web.charts import Axis, line_chart

Figures = dict[str, Any]
SOURCES_SHOWN = 8


def analysis_report(figures: Figures) -> Report:
    """A column, or a line, for each source."""
    sources = dict(list(figures["sources"].items())[:SOURCES_SHOWN])
    several = figures["source_count"] > 1
    columns = sources | {ALL_SOURCES: figures} if several else sources

    def table(title: str, cells: Callable[[Figures], dict[str, str]], note: str = "") -> Table:
        return Table(title, {name: cells(part) for name, part in columns.items()}, note)

    tables = [
        table("Size", _size),
        table("Commonest", _commonest),
        table("Predictability", _predictability, "Entropies are in bits a word."),
        table(
            "Interpolated model",
            _interpolated,
            "Weights are by EM on held-out text; the rest is on test text.",
        ),
        table("Cross-entropy as the top weight moves", _sweep),
    ]
    if figures["noise"]:
        tables.append(
            table(
                "Conditional entropy with noise", _noise, "The mean of ten runs, and their range."
            )
        )
    hidden = figures["source_count"] - len(sources)
    notes = (
        [f"{hidden:,} more sources are in the combined figures and in --json."] if hidden else []
    )
    return Report("Corpus analysis", tables, notes, _charts(columns))


def _size(f: Figures) -> dict[str, str]:
    cells = {
        name.replace("_", " "): f"{f[name]:,}"
        for name in (
            "documents",
            "tokens",
            "types",
            "characters",
            "distinct_characters",
            "words_seen_once",
        )
    }
    cells["word length"] = f"{f['word_length']:.2f}"
    cells["share of the ten commonest"] = f"{f['commonest_words_share']:.2%}"
    cells |= {f"words that cover {p}%": f"{n:,}" for p, n in f["words_to_cover"].items()}
    for order, ngrams in f["ngrams"].items():
        cells |= {f"{kind} {order}-grams": f"{ngrams[kind]:,}" for kind in ("distinct", "repeated")}
    return cells


def _commonest(f: Figures) -> dict[str, str]:
    lists = {"word": f["commonest_words"]} | {
        f"{n}-gram": g["commonest"] for n, g in f["ngrams"].items()
    }
    return {
        f"{kind} {rank}": f"{words} ({count:,})"
        for kind, counts in lists.items()
        for rank, (words, count) in enumerate(counts.items(), 1)
    }


def _percent(fraction: float | None) -> str:
    return "too little text" if fraction is None else f"{fraction:.2%}"


def _predictability(f: Figures) -> dict[str, str]:
    return {
        "unseen words, Good-Turing": _percent(f["unseen_good_turing"]),
        "unseen words, in held-out text": _percent(f["unseen_held_out"]),
        "unigram entropy": f"{f['unigram_entropy']:.4f}",
        "unigram perplexity": f"{f['unigram_perplexity']:.1f}",
        "conditional entropy": f"{f['conditional_entropy']:.4f}",
        "conditional perplexity": f"{f['conditional_perplexity']:.1f}",
    }


def _interpolated(f: Figures) -> dict[str, str]:
    model = f["interpolation"]
    if not model:
        return {"cross-entropy": "too little text"}
    cells = {"cross-entropy": f"{f['cross_entropy']:.4f}"}
    cells |= {
        f"weight of {f'{n}-grams' if n else 'uniform'}": f"{w:.4f}"
        for n, w in enumerate(model["weights"])
    }
    for name in ("coverage", "reliability"):
        cells |= {f"{name} of {n}-grams": _percent(value) for n, value in enumerate(model[name], 1)}
    return cells


def _sweep(f: Figures) -> dict[str, str]:
    entropies = f["interpolation"]["sweep"]["cross_entropy"] if f["interpolation"] else []
    return {step: f"{entropy:.4f}" for step, entropy in zip(SWEEP_STEPS, entropies, strict=False)}


def _noise(f: Figures) -> dict[str, str]:
    noise = f["noise"]
    cells = {"words used": f"{noise['words_used']:,}", "no noise": f"{noise['clean']:.3f}"}
    for kind in ("characters", "words"):
        for run in noise[kind]:
            name = f"{100 * run['chance']:g}% of {kind}"
            cells[name] = "{mean:.3f} ({least:.3f} to {greatest:.3f})".format(**run)
    return cells


def _charts(columns: dict[str, Figures]) -> list[Tag]:
    rank, bits = Axis("rank of a word", log=True), Axis("bits a word")
    curves = {name: f["curve"] for name, f in columns.items()}
    sweeps = {
        name: f["interpolation"]["sweep"] for name, f in columns.items() if f["interpolation"]
    }
    charts = [
        line_chart(
            "Zipf's law",
            "A word's count falls with its rank.",
            rank,
            Axis("count", log=True),
            {name: (curve["rank"], curve["count"]) for name, curve in curves.items()},
        ),
        line_chart(
            "Coverage",
            "The share of the text that the commonest words make up.",
            rank,
            Axis("covered", form=".0%"),
            {name: (curve["rank"], curve["covered"]) for name, curve in curves.items()},
        ),
    ]
    if sweeps:
        lines = {name: (s["top_weight"], s["cross_entropy"]) for name, s in sweeps.items()}
        charts.append(
            line_chart(
                "Weight sweep",
                "Cross-entropy on test text.",
                Axis("weight of the top order"),
                bits,
                lines,
            )
        )
    for kind in ("characters", "words"):
        runs = {name: f["noise"][kind] for name, f in columns.items() if f["noise"]}
        lines = {
            name: ([r["chance"] for r in some], [r["mean"] for r in some])
            for name, some in runs.items()
        }
        if lines:
            axis = Axis(f"share of {kind} replaced", form=".1%")
            charts.append(line_chart(f"Noise in {kind}", "Conditional entropy.", axis, bits, lines))
    return charts
