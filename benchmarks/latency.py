"""How long the library and the command take to answer."""

import time
from collections.abc import Callable, Iterable
from pathlib import Path

import click

from benchmarks.common import (
    NEXTWORD,
    corpus_argument,
    model_option,
    spread,
    timed,
    unseen_documents,
)
from nextword import Predictor

_WORDS_ON_A_PAGE = 500


@click.command()
@corpus_argument
@model_option
def main(corpus: tuple[Path, ...], model: Path) -> None:
    """Type and paste test documents from CORPUS."""
    documents = unseen_documents(corpus, 3000)
    typed = [words for document in documents[:200] if (words := document.split())]
    word_by_word = [" ".join(words[:n]) for words in typed for n in range(1, len(words) + 1)]
    essay = " ".join(documents[200:]).split()
    one_long_text = [" ".join(essay[:n]) for n in range(1, 2000)]
    starts = range(2000, len(essay) - _WORDS_ON_A_PAGE, _WORDS_ON_A_PAGE)
    pages = [" ".join(essay[at : at + _WORDS_ON_A_PAGE]) for at in starts]
    letter_by_letter = [text[:n] for text in documents[-30:] for n in range(1, len(text) + 1)]

    _report("Tables alone, one prediction", Predictor.load(model, True).predict, word_by_word)
    predictor = Predictor.load(model)
    _report("One more word of a test document", predictor.predict, word_by_word)
    _report("One more word of a 2,000-word text", predictor.predict, one_long_text)
    _report("A pasted page, nothing cached", predictor.predict, pages)
    _report("Completing, one more letter", predictor.complete, letter_by_letter)
    for arguments in (["--help"], ["predict", "--model", model, "Thanks for the"]):
        seconds = min(timed(*NEXTWORD, *arguments).seconds for _ in range(3))
        click.echo(f"nextword {arguments[0]}: {seconds:.2f} s")


def _report(name: str, answer: Callable[[str], object], texts: Iterable[str]) -> None:
    seconds = []
    for text in texts:
        started = time.perf_counter()
        answer(text)
        seconds.append(time.perf_counter() - started)
    click.echo(f"{name}: {spread(seconds)}")


if __name__ == "__main__":
    main()
