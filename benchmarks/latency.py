"""How long each library call takes, and each command that only needs a model."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.common import (
    NEXTWORD,
    corpus_argument,
    model_option,
    spread,
    time_each,
    timed,
    unseen_documents,
    word_by_word,
)
from nextword import Predictor

_WORDS_ON_A_PAGE = 500


@click.command()
@corpus_argument
@model_option
def main(corpus: tuple[Path, ...], model: Path) -> None:
    """Type and paste test documents from CORPUS."""
    documents = unseen_documents(corpus, 10_000)
    _time_library(model, documents)
    _time_commands(model, documents)


def _time_library(model: Path, documents: list[str]) -> None:
    typed, words = word_by_word(documents[:200]), " ".join(documents[200:]).split()
    one_long_text = [" ".join(words[:n]) for n in range(1, 2000)]
    starts = range(2000, len(words) // 4, _WORDS_ON_A_PAGE)
    pages = [" ".join(words[at : at + _WORDS_ON_A_PAGE]) for at in starts]
    letter_by_letter = [text[:n] for text in documents[-30:] for n in range(1, len(text) + 1)]
    sizes = {"a document": documents[:200], "a page": pages, "a novel": [" ".join(words)]}

    click.echo(f"load: {spread(time_each(Predictor.load, [model] * 3))}")
    predictor = Predictor.load(model)
    calls: dict[str, tuple[Callable[[str], object], list[str]]] = {
        "predict, tables alone": (Predictor.load(model, True).predict, typed),
        "predict, one more word": (predictor.predict, typed),
        "predict, one more word of 2,000": (predictor.predict, one_long_text),
        "predict, among five": (partial(predictor.predict, among=list("abcde")), typed),
        "complete, one more letter": (predictor.complete, letter_by_letter),
        "explain, one more word": (predictor.explain, typed[:500]),
        "generate, 30 words": (partial(predictor.generate, seed=0), documents[:30]),
    }
    for name in ("predict", "score", "adapted_to"):
        method = getattr(predictor, name)
        calls |= {f"{name}, {size}": (method, texts) for size, texts in sizes.items()}
    for name, (call, texts) in calls.items():
        click.echo(f"{name}: {spread(time_each(call, texts))}")
    click.echo(f"The novel has {len(words):,} words.")


def _time_commands(model: Path, documents: list[str]) -> None:
    with TemporaryDirectory() as scratch:
        lines, phrase = Path(scratch, "lines"), "Thanks for the"
        lines.write_text("\n".join(documents[:2000]), "utf-8")
        click.echo(f"nextword --help: {timed(*NEXTWORD, '--help').seconds:.2f} s")
        for command in (
            ["predict", phrase],
            ["score", phrase],
            ["generate", phrase],
            ["generate", phrase, "-n", "2000"],
            ["deploy", "--dry-run"],
            ["export", Path(scratch, "model.arpa")],
        ):
            name = " ".join(part for part in command if isinstance(part, str))
            click.echo(f"nextword {name}: {timed(*NEXTWORD, *command, '--model', model)}")
        for name in ("predict", "score"):
            with lines.open() as file:
                run = timed(*NEXTWORD, name, "--model", model, stdin=file)
            click.echo(f"nextword {name}, 2,000 lines: {run}")


if __name__ == "__main__":
    main()
