"""Connects the stages that follow the tables: count the other signals, then fit the ranker."""

import logging
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pyarrow as pa

from build_model.corpus.sampling import questions, sample_documents
from build_model.corpus.shards import Corpus
from build_model.corpus.split import validation_start
from build_model.mixing.clustering import learn_classes
from build_model.mixing.examples import make_examples
from build_model.mixing.fitting import fit_ranker
from build_model.mixing.patterns import count_patterns
from build_model.mixing.topics import learn_topics
from build_model.parquet import Files, encode_table
from build_model.saving import write_files
from build_model.settings import Settings
from nextword.arrays import Ints
from nextword.model import Model
from nextword.signals import SIGNALS, classes, skipgrams
from nextword.tokenizer import Tokenizer
from nextword.vocabulary import Vocabulary
from nextword.weights import weights_table

logger = logging.getLogger(__name__)

_FEWEST_VALIDATION_WORDS = 2000
_FEWEST_VALIDATION_DOCUMENTS = 10  # distinct ones
# A plain build is meant to be quick. After hours of training, a few more minutes of fitting pay.
_WORDS_TO_FIT_ON, _WORDS_TO_FIT_ON_WITH_NEURAL = 400_000, 1_000_000
# Of --max-size, for the skip-grams and again for the classes. A network takes some of their room.
_PATTERN_SHARE, _PATTERN_SHARE_WITH_NEURAL = 0.25, 0.15


def hold_out(
    corpus: Corpus, tokenizer: Tokenizer, test_share: float
) -> tuple[Corpus, Corpus | None]:
    """Training text and validation text or, if there is too little to fit on, all and none."""
    start = validation_start(test_share, corpus.tokens)
    training, validation = corpus.between(0, start), corpus.between(start, 1)
    if training.shards and validation.shards:
        held = validation.joined()
        words = corpus.is_word(tokenizer)[held.tokens].sum()
        if (
            _FEWEST_VALIDATION_WORDS <= words < training.tokens
            and len(np.unique(held.places)) >= _FEWEST_VALIDATION_DOCUMENTS
        ):
            corpus.discard()
            return training, validation
    logger.warning(
        "There is too little text to fit a mixture on, so the model is its tables alone."
    )
    return corpus, None


def count_signals(
    corpus: Corpus, id_of_form: Ints, vocabulary: Vocabulary, settings: Settings
) -> Files:
    """The files of the topic, class and skip-gram signals."""
    share = _PATTERN_SHARE_WITH_NEURAL if settings.neural else _PATTERN_SHARE
    budget = max(10_000, int(share * settings.max_size * 10**6))
    logger.info("Learning topics and word classes")
    learned = learn_classes(corpus, id_of_form, len(vocabulary))
    files = {
        "topics": encode_table(weights_table(learn_topics(corpus, id_of_form, vocabulary))),
        "classes": encode_table(pa.table({"class": learned})),
    }
    logger.info("Counting class patterns and skip-grams")
    for name, patterns in (("classgrams", classes.PATTERNS), ("skipgrams", skipgrams.PATTERNS)):
        files |= count_patterns(name, patterns, corpus, id_of_form, vocabulary, learned, budget)
    return files


def fit_mixture(
    files: Files, description: dict[str, Any], validation: Corpus
) -> tuple[Files, dict[str, Any]]:
    """The ranker's file and the manifest's section, fitted to the signals as they are saved."""
    names = [name for name in SIGNALS if name != "neural" or name in files]
    unfitted = files | {"ranker": encode_table(weights_table({}))}
    with TemporaryDirectory() as folder:
        write_files(Path(folder), unfitted, description | {"mixture": {"signals": names}})
        mixture = Model.load(Path(folder)).mixture
    assert mixture
    is_word = validation.is_word(mixture.vocabulary.tokenizer)
    most = _WORDS_TO_FIT_ON_WITH_NEURAL if "neural" in names else _WORDS_TO_FIT_ON
    documents = sample_documents(validation, is_word, most)
    words = int(is_word[documents.tokens].sum())
    logger.info("Fitting the ranker on %s words of validation text", f"{words:,}")
    asked = questions(documents, validation.forms, is_word, mixture.vocabulary)
    weights = fit_ranker(make_examples(asked, mixture.signals, mixture.vocabulary))
    section = {"signals": names, "validation_words": words}
    return {"ranker": encode_table(weights_table(weights))}, section
