"""What "Sound like me" gains on a long text by one author."""

from pathlib import Path

import click
import numpy as np

from benchmarks.common import documents_in, model_option
from build_model.evaluation.keystrokes import keys_to_type, words_in_context
from nextword import Predictor
from nextword.tokenizer import START

_SAMPLE_SIZES = (0, 5_000, 50_000, 200_000)  # characters; the last is the most that the page takes


@click.command()
@click.argument("book", type=click.Path(exists=True, path_type=Path))
@model_option
@click.option("--words", default=5000)
def main(book: Path, model: Path, words: int) -> None:
    """Adapt to the start of BOOK, then type words from a later part."""
    general = Predictor.load(model)
    text = "\n".join(documents_in([book]))
    later = text[max(*_SAMPLE_SIZES, len(text) * 2 // 3) :].split("\n")[1:]
    documents = ([START, *general.model.vocabulary.tokenizer.tokens(line)] for line in later)
    asked = [pair for tokens in documents for pair in words_in_context(general, tokens)][:words]
    in_full = sum(len(word) + 1 for _, word in asked)
    for size in _SAMPLE_SIZES:
        predictor = general.adapted_to(text[:size]) if size else general
        keys = np.array([keys_to_type(predictor, before, word) for before, word in asked])
        click.echo(
            f"{size:,} characters: top-5 {np.mean(keys == 1):.1%}, "
            f"keystrokes saved {1 - keys.sum() / in_full:.1%}, on {len(asked):,} words"
        )


if __name__ == "__main__":
    main()
