"""Read a corpus and gather its figures, for each source and combined."""

import logging
from typing import Any

from tqdm import tqdm

from build_model.analysis.interpolation import interpolation_figures
from build_model.analysis.ngrams import ngram_figures
from build_model.analysis.noise import noise_figures
from build_model.analysis.text import TRAINING, Text, texts_by_source
from build_model.analysis.words import count_words, word_figures
from build_model.corpus.encode import encode
from build_model.corpus.reader import Reader
from build_model.language import Language
from nextword.errors import NextwordError
from nextword.tables import ORDER
from nextword.tokenizer import make_tokenizer

logger = logging.getLogger(__name__)

_STREAM_ORDER = 3


def analyze(
    reader: Reader, language: str, stream: bool, noise: bool, most_sources: int | None
) -> dict[str, Any]:
    """The combined figures, with those of the first `most_sources`, or all, under ``sources``."""
    tokenizer = make_tokenizer(reader.tokenized, Language.load(language).abbreviations)
    logger.info("Reading and tokenising the corpus")
    texts = texts_by_source(encode(reader.batches(), tokenizer), tokenizer, stream)
    if not texts[None].numbers.any():
        raise NextwordError(f"There are no words in {', '.join(map(str, reader.paths))}.")
    logger.info("Counting")
    order = _STREAM_ORDER if stream else ORDER
    combined = _figures(texts.pop(None), order, noise)
    with_words = [number for number, text in texts.items() if text.numbers.any()]
    sources = {
        reader.read[number].name: _figures(texts[number].compacted(), order, noise)
        if len(texts) > 1
        else combined
        for number in tqdm(with_words[:most_sources], unit=" files", leave=False, disable=None)
    }
    return combined | {"sources": sources, "source_count": len(with_words)}


def _figures(text: Text, order: int, noise: bool) -> dict[str, Any]:
    by_part = count_words(text)
    about_ngrams, unseen = ngram_figures(text, by_part.sum(axis=0), order)
    figures = word_figures(text, by_part) | about_ngrams
    figures |= interpolation_figures(by_part[TRAINING], unseen)
    return figures | {"noise": noise_figures(text) if noise else None}
