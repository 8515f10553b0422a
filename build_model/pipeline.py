"""The build, from corpus to model folder. Each stage lives in its own module."""

import logging
import re
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from build_model.corpus.encode import Batch, encode
from build_model.corpus.reader import LARGEST_BATCH, Reader
from build_model.corpus.shards import Corpus
from build_model.language import Language, read_word_list
from build_model.mixing.stages import count_signals, fit_mixture, hold_out
from build_model.neural.stage import require_pytorch, train_network
from build_model.ngrams.estimate import estimate_tables
from build_model.parquet import Files, encode_table
from build_model.saving import check_destination, nearest_existing, save_model
from build_model.settings import Resources, Settings
from build_model.words.capitals import find_capitals
from build_model.words.census import take_census
from build_model.words.selection import select_vocabulary
from build_model.words.spelling import find_corrections
from build_model.work.workspace import Workspace, open_workspace
from nextword.blocklist import Blocklist
from nextword.tokenizer import UNKNOWN_ID, Tokenizer, make_tokenizer
from nextword.vocabulary import LARGEST_VOCABULARY, Vocabulary

logger = logging.getLogger(__name__)

_BYTES_PER_WORD = 30  # of --max-size, which leaves about two thirds of it for n-grams
_BYTES_PER_CHARACTER = 20  # of memory, to read a batch and find its chunks
_LETTER = re.compile(r"[^\W\d_]")


def build(
    reader: Reader, out: Path, settings: Settings, resources: Resources, force: bool
) -> dict[str, Any]:
    """Build a model into `out` and return its manifest."""
    check_destination(out, force)
    if settings.neural:
        require_pytorch()
    # Not the system's temporary folder, which is often held in memory.
    with open_workspace(resources, default_folder=nearest_existing(out)) as workspace:
        files, description = _make_model(reader, settings, workspace)
    return save_model(out, files, description)


def _make_model(
    reader: Reader, settings: Settings, workspace: Workspace
) -> tuple[Files, dict[str, Any]]:
    language = Language.load(settings.language)
    blocklist = _blocklist(settings, language)
    tokenizer = make_tokenizer(settings.tokenized, language.abbreviations)

    logger.info("Reading and tokenising the corpus")
    batches = reader.batches(workspace.step_size(_BYTES_PER_CHARACTER, 10**6, LARGEST_BATCH))
    corpus = encode(_training_side(batches, settings.test_share), tokenizer, workspace)
    if corpus.lowest_place < settings.test_share:
        logger.warning(
            "No text fell on the training side, so all of it is used, with no test split."
        )
        settings = replace(settings, test_share=0.0)
    _check_language(reader, language)
    validation = None
    if not settings.tables_only:
        corpus, validation = hold_out(corpus, tokenizer, settings.test_share)

    logger.info("Choosing the vocabulary")
    vocabulary = _vocabulary(corpus, tokenizer, blocklist, language, settings)
    id_of_form = vocabulary.ids(corpus.forms)
    files = _vocabulary_files(vocabulary, find_capitals(corpus, vocabulary, id_of_form))

    logger.info("Counting, smoothing and pruning n-grams")
    budget = int(settings.max_size * 10**6) - sum(map(len, files.values()))
    tables = estimate_tables(corpus, id_of_form, vocabulary, None if settings.exact else budget)

    description = {
        "settings": _recorded(settings, reader),
        "abbreviations": " ".join(language.abbreviations),
        "corpus": _corpus_figures(reader, corpus, vocabulary),
        "tables": tables.description,
    }
    files |= tables.files
    if validation:
        if settings.neural:
            network, description["neural"] = train_network(corpus, id_of_form, vocabulary, settings)
            files |= network
        files |= count_signals(corpus, id_of_form, vocabulary, settings)
        corpus.discard()  # makes room for the examples
        ranker, description["mixture"] = fit_mixture(files, description, validation)
        files |= ranker
    return files, description


def _training_side(batches: Iterator[Batch], test_share: float) -> Iterator[Batch]:
    """The training documents or, if none of them has a letter, all documents."""
    waiting: list[Batch] | None = []
    for batch in batches:
        training = batch.select(batch.places >= test_share)
        if waiting is None:
            yield training
        elif any(map(_LETTER.search, training.documents)):
            yield from (earlier.select(earlier.places >= test_share) for earlier in waiting)
            yield training
            waiting = None
        else:
            waiting.append(batch)
    yield from waiting or []


def _blocklist(settings: Settings, language: Language) -> Blocklist:
    if settings.keep_profanity:
        return Blocklist([])
    if settings.profanity:
        return Blocklist(read_word_list(settings.profanity))
    if not language.profanity:
        logger.warning(
            "There is no profanity list for %r, so no word is filtered. Give one with --profanity.",
            language.code,
        )
    return Blocklist(language.profanity)


def _check_language(reader: Reader, language: Language) -> None:
    others = {source.locale[:2] for source in reader.read if source.locale} - {language.code}
    if others:
        logger.warning(
            "File names say %s, but the rules for %r were used. See --language.",
            " and ".join(sorted(others)),
            language.code,
        )


def _vocabulary(
    corpus: Corpus,
    tokenizer: Tokenizer,
    blocklist: Blocklist,
    language: Language,
    settings: Settings,
) -> Vocabulary:
    census = take_census(corpus, tokenizer)
    as_written = settings.tokenized or settings.keep_spelling
    corrections = {} if as_written else find_corrections(corpus, census, language.corrections)
    room = LARGEST_VOCABULARY
    if not settings.exact:
        room = min(room, int(settings.max_size * 10**6 / _BYTES_PER_WORD))
    return select_vocabulary(census, corrections, tokenizer, blocklist, settings.min_count, room)


def _vocabulary_files(vocabulary: Vocabulary, capitals: pa.Table) -> Files:
    entries = pa.array(vocabulary.blocklist.entries, pa.string())
    return {
        "vocabulary": encode_table(vocabulary.table),
        "corrections": encode_table(vocabulary.corrections),
        "capitals": encode_table(capitals),
        "blocklist": encode_table(pa.table({"entry": entries})),
    }


def _recorded(settings: Settings, reader: Reader) -> dict[str, Any]:
    """The settings, with no local path."""
    profanity = settings.profanity.name if settings.profanity else None
    reading = {"layout": reader.options.layout, "column": reader.options.column}
    recorded = asdict(settings) | reading | {"profanity": profanity}
    del recorded["checkpoints"]
    return recorded


def _corpus_figures(reader: Reader, corpus: Corpus, vocabulary: Vocabulary) -> dict[str, Any]:
    pooled = int(vocabulary.counts[UNKNOWN_ID])
    return {
        "sources": [asdict(source) for source in reader.read],
        "documents": sum(source.documents for source in reader.read),
        "training_documents": sum(shard.documents for shard in corpus.shards),
        "training_words": int(vocabulary.counts[vocabulary.is_word].sum()) + pooled,
        "pooled_words": pooled,
        "vocabulary": int(vocabulary.is_word.sum()),
        "corrections": len(vocabulary.corrections),
    }
