"""The build's neural stage, which imports PyTorch only when it runs."""

import logging
from dataclasses import asdict
from importlib.util import find_spec
from typing import Any

from build_model.corpus.shards import Corpus
from build_model.neural.export import quantize_network
from build_model.neural.text import TrainingText
from build_model.parquet import Files, encode_table
from build_model.settings import Settings
from nextword.arrays import Ints
from nextword.errors import NextwordError
from nextword.vocabulary import Vocabulary
from nextword.weights import weights_table

logger = logging.getLogger(__name__)


def require_pytorch() -> None:
    """Stop before any long work if the extra is missing."""
    if find_spec("torch") is None:
        raise NextwordError(
            "--neural needs PyTorch, which is not installed. "
            'In the project\'s folder, run: pip install ".[neural]"'
        )


def train_network(
    corpus: Corpus, id_of_form: Ints, vocabulary: Vocabulary, settings: Settings
) -> tuple[Files, dict[str, Any]]:
    """The network's file, and how much training it has had."""
    from build_model.neural.training import Trainer

    logger.info("Training the neural model for up to %g minutes", settings.neural_minutes)
    text = TrainingText.shuffled(corpus, id_of_form)
    trainer = Trainer(text, vocabulary.words, settings.checkpoints)
    try:
        trainer.train(settings.neural_minutes)
    except KeyboardInterrupt:
        trainer.save()
        logger.warning("Saved a checkpoint in %s. The same command resumes.", settings.checkpoints)
        raise
    parameters = {
        name: values.cpu().numpy() for name, values in trainer.network.state_dict().items()
    }
    weights = quantize_network(parameters, trainer.words, vocabulary)
    return {"neural": encode_table(weights_table(weights))}, asdict(trainer.progress)
