"""The Model tab. Every figure is read from the model's folder."""

from collections import Counter
from typing import Any

from htmltools import Tag, TagList, tags

from nextword.folder import ModelFolder
from nextword.signals import SIGNALS
from nextword.web.charts import Axis, bar_chart, line_chart

_MOST_SOURCES = 8
_PARTS = SIGNALS | {"classgrams": SIGNALS["classes"], "ranker": "ranker"}


def model_tab(folder: ModelFolder) -> str:
    """HTML, in which the names of users' files stay text."""
    manifest, evaluation = folder.manifest, folder.evaluation()
    corpus = manifest["corpus"]
    figures = {
        "words of training text": _short(corpus["training_words"]),
        "words in the vocabulary": f"{corpus['vocabulary']:,}",
        "on disk": _megabytes(sum(file["bytes"] for file in manifest["files"].values())),
    }
    charts = _about_build(manifest)
    if evaluation:
        figures["next words among the five"] = f"{evaluation['top5']:.1%}"
        figures["next words in first place"] = f"{evaluation['top1']:.1%}"
        figures["keystrokes saved"] = f"{evaluation['keystrokes_saved']:.1%}"
        charts = accuracy_charts(evaluation) + charts
        note = evaluation["caveat"] or (
            f"Accuracy was measured on {evaluation['targets']:,} words that the model never saw."
        )
    else:
        note = (
            "This model has not been evaluated. To add its accuracy, run nextword evaluate --save."
        )
    tiles = [
        tags.div(tags.dt(name), tags.dd(value), class_="card") for name, value in figures.items()
    ]
    return str(
        TagList(
            tags.dl(tiles, class_="tiles"),
            tags.p(note, class_="note"),
            tags.div(charts, class_="charts"),
        )
    )


def accuracy_charts(evaluation: dict[str, Any]) -> list[Tag]:
    """For this tab and for the evaluation's report."""

    def top5(parts: dict[str, Any]) -> list[tuple[str, float, str]]:
        return [(name, part["top5"], f"{part['top5']:.1%}") for name, part in parts.items()]

    models = {
        "five commonest words": evaluation["baseline"],
        SIGNALS["ngrams"]: evaluation["tables"],
    }
    gains = [
        (SIGNALS[name], g["top5"], f"{100 * g['top5']:+.2f}")
        for name, g in evaluation["signal_gains"].items()
    ]
    gains.sort(key=lambda gain: -gain[1])
    if gains:
        models["whole model"] = evaluation
    sources = dict(list(evaluation["sources"].items())[:_MOST_SOURCES])
    charts = [
        bar_chart("Accuracy", "How often the next word is among the five.", top5(models)),
        bar_chart(
            "Accuracy by source", "The same measure, for each file of test text.", top5(sources)
        ),
    ]
    if gains:
        charts.append(
            bar_chart(
                "What each signal adds", "Points of accuracy lost when it is left out.", gains
            )
        )
    shown, true = (
        [part[key] for part in evaluation["calibration"]] for key in ("shown", "came_true")
    )
    calibration = line_chart(
        "Are the percentages honest?",
        "Words shown at 30% should come 30% of the time, as on the dashed line.",
        Axis("chance shown", form=".0%"),
        Axis("came true", form=".0%"),
        {"this model": (shown, true)},
        ideal=True,
    )
    return [*charts, calibration]


def _about_build(manifest: dict[str, Any]) -> list[Tag]:
    sources = Counter(
        {source["name"]: source["documents"] for source in manifest["corpus"]["sources"]}
    )
    largest = sources.most_common(_MOST_SOURCES)
    if len(sources) > _MOST_SOURCES:
        largest.append(("all other files", sources.total() - sum(n for _, n in largest)))
    sizes: Counter[str] = Counter()
    for name, file in manifest["files"].items():
        sizes[_PARTS.get(name.split("-")[0], "vocabulary")] += file["bytes"]
    held_out = f"{manifest['settings']['test_share']:.0%}"
    return [
        bar_chart(
            "Corpus",
            f"Documents in each file. {held_out} were kept for testing.",
            [(name, n, _short(n)) for name, n in largest],
        ),
        bar_chart(
            "Size",
            f"The tables keep {_short(sum(manifest['tables']['kept']))} of "
            f"{_short(sum(manifest['tables']['seen']))} n-grams.",
            [(name, n, _megabytes(n)) for name, n in sizes.most_common()],
        ),
    ]


def _short(count: int) -> str:
    return f"{count / 10**6:.1f} M" if count >= 500_000 else f"{count:,}"


def _megabytes(size: int) -> str:
    return f"{size / 10**6:.1f} MB" if size >= 10**5 else f"{size / 1000:.0f} kB"
