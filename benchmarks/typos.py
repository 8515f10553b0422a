"""How often a word with one typo, typed in full, has its intended word among the five."""

import random
import string
from collections import defaultdict
from pathlib import Path

import click
import numpy as np

from benchmarks.common import corpus_argument, model_option, unseen_documents
from build_model.evaluation.keystrokes import words_in_context
from nextword import Predictor
from nextword.tokenizer import START

_SHORTEST_WORD = 3


def mistype(word: str, rng: random.Random) -> tuple[str, str]:
    """One of four kinds of slip, anywhere in the word, with any letter."""
    while True:
        at, letter = rng.randrange(len(word)), rng.choice(string.ascii_lowercase)
        start, end = word[:at], word[at:]
        slips = {
            "omitted": start + end[1:],
            "extra": start + end[0] + letter + end[1:] if at else letter + word,
            "wrong": start + letter + end[1:],
            "swapped": start + end[1::-1] + end[2:],
        }
        kind = rng.choice(list(slips))
        if slips[kind].lower() != word.lower():
            return kind, slips[kind]


@click.command()
@corpus_argument
@model_option
@click.option("--documents", default=400)
def main(corpus: tuple[Path, ...], model: Path, documents: int) -> None:
    """Mistype every word of three letters or more in test documents. Unknown words count too."""
    predictor, rng = Predictor.load(model), random.Random(0)
    tokenizer = predictor.model.vocabulary.tokenizer
    hits = defaultdict(list)
    for document in unseen_documents(corpus, documents):
        for before, word in words_in_context(predictor, [START, *tokenizer.tokens(document)]):
            if len(word) >= _SHORTEST_WORD:
                kind, typed = mistype(word, rng)
                offered = [
                    suggestion.word.lower() for suggestion in predictor.suggest(before, typed, 5)
                ]
                for name in ("all", kind):
                    hits[name].append(word.lower() in offered)
    for name, results in hits.items():
        click.echo(f"{name}: {np.mean(results):.1%} of {len(results):,} words")


if __name__ == "__main__":
    main()
