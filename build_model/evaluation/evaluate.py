"""Read the test split, score it, and gather the figures overall and for each source."""

import logging
from collections import defaultdict
from functools import partial
from typing import Any

import pandas as pd
from tqdm import tqdm

from build_model.corpus.encode import encode
from build_model.corpus.reader import Reader
from build_model.corpus.sampling import TOKENS_AT_ONCE, Questions, questions, sample_documents
from build_model.corpus.shards import Corpus
from build_model.evaluation.breakdown import breakdown
from build_model.evaluation.keystrokes import keystrokes_saved
from build_model.evaluation.sample import WITHOUT, score_questions
from build_model.evaluation.summary import summarize
from build_model.evaluation.tables import TablesScorer
from build_model.evaluation.targets import RANKS, Targets
from build_model.work.threads import parallel_map
from nextword.arrays import Floats, Ints
from nextword.errors import NextwordError
from nextword.model import Model
from nextword.predictor import Predictor

logger = logging.getLogger(__name__)

_WORDS_PER_TYPED = 20  # typing a word letter by letter is that much slower than scoring it
_MANY = 10**6  # words, for the measures that stay on a sample even when all words are scored


def evaluate(model: Model, reader: Reader, no_split: bool, sample: int | None) -> dict[str, Any]:
    """Score the documents on the test side of the model's split or, with `no_split`, all.

    A mixed model scores a seeded `sample` of so many words, or all of them if that is None.
    """
    settings = model.folder.manifest["settings"]
    share = 1 if no_split or not settings["test_share"] else settings["test_share"]
    logger.info("Reading and tokenising the test text")
    batches = (batch.select(batch.places < share) for batch in reader.batches())
    corpus = encode(batches, model.vocabulary.tokenizer)
    targets = Targets.of(corpus, model.vocabulary)
    if not targets.is_target.any():
        raise NextwordError(
            "There are no words to score on the test side of the split. "
            "If the model was not built from this text, score all of it with --no-split."
        )
    caveat = _caveat(model, reader, share)
    if caveat:
        logger.warning(caveat)

    logger.info("Scoring")
    documents, extras = _score(model, corpus, targets, sample)
    logger.info("Typing a sample, to count keystrokes")
    words_to_type = max(1, (sample or _MANY) // _WORDS_PER_TYPED)
    typed = sample_documents(corpus, targets.is_target, words_to_type)
    extras |= keystrokes_saved(Predictor(model), typed, corpus.forms)
    columns = {key: documents[key].to_numpy() for key in documents}  # pandas is slow to slice
    sources = {
        reader.read[number].name: _figures(columns, rows)
        for number, rows in sorted(documents.groupby(("tables", "source")).indices.items())
        if columns["tables", "targets"][rows].any()
    }
    test_words = sum(corpus.map(lambda shard: int(targets.is_target[shard.tokens].sum())))
    about = {"sources": sources, "test_words": test_words, "test_share": share, "caveat": caveat}
    return _figures(columns, slice(None)) | extras | about


def _score(
    model: Model, corpus: Corpus, targets: Targets, words: int | None
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Tallies by document, and the breakdowns. Tables alone are quick enough to score it all."""
    tables = TablesScorer(model, targets)
    sample = sample_documents(corpus, targets.is_target, words if model.mixture else words or _MANY)

    def score(asked: Questions) -> tuple[dict[str, pd.DataFrame], pd.DataFrame]:
        tallies, outcomes = score_questions(model, targets, asked)
        return (tables.score(asked.shard) | tallies if model.mixture else {}), outcomes

    progress = partial(tqdm, unit=" parts", leave=False, disable=None)
    parts = questions(sample, corpus.forms, targets.is_target, model.vocabulary)
    scored = progress(parallel_map(score, parts), total=len(sample.tokens) // TOKENS_AT_ONCE)
    tallies, outcomes = zip(*scored, strict=True)
    if not model.mixture:
        tallies = progress(corpus.map(tables.score), total=len(corpus.shards))
    documents = pd.concat([pd.concat(by_name, axis=1) for by_name in tallies])
    by_word = pd.concat(outcomes, ignore_index=True)
    return documents, breakdown(by_word, corpus.forms, model.vocabulary)


def _figures(columns: dict[tuple[str, str], Floats], rows: Ints | slice) -> dict[str, Any]:
    tallies: dict[str, dict[str, Floats]] = defaultdict(dict)
    for (name, measure), by_document in columns.items():
        tallies[name][measure] = by_document[rows]
    parts = {name: summarize(tally) for name, tally in tallies.items()}
    whole = parts.get("mixture", parts["tables"])
    signals = {
        name.removeprefix(WITHOUT): {f"top{k}": whole[f"top{k}"] - part[f"top{k}"] for k in RANKS}
        for name, part in parts.items()
        if name.startswith(WITHOUT)
    }
    return whole | {
        "baseline": parts["baseline"],
        "tables": parts["tables"],
        "signal_gains": signals,
    }


def _caveat(model: Model, reader: Reader, share: float) -> str | None:
    """Why the scored documents may include some that the model trained on, if they may."""
    settings = model.folder.manifest["settings"]
    inflated = "If this is the text that the model was built from, the figures are inflated."
    if not settings["test_share"]:
        return f"The model kept no test split: it trained on all its documents. {inflated}"
    if share > settings["test_share"]:
        return f"Documents on the training side of the split are scored too. {inflated}"
    built_as = {s["name"]: s["read_as"] for s in model.folder.manifest["corpus"]["sources"]}
    for source in reader.read:
        # A renamed file has no record of its own, so it is compared with all of them.
        ways = [built_as[source.name]] if source.name in built_as else list(built_as.values())
        if (source.read_as == "paragraphs") not in [way == "paragraphs" for way in ways]:
            return (
                f"{source.name} is read by {source.read_as}, unlike the training text, so its "
                f"documents may have changed sides. {inflated}"
            )
    return None
