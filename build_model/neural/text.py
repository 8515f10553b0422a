"""The training text as the network reads it."""

import hashlib
from dataclasses import dataclass

import numpy as np

from build_model.corpus.shards import Corpus
from nextword.arrays import Ints
from nextword.tokenizer import case_shape


@dataclass(frozen=True)
class TrainingText:
    """Documents end to end in a shuffled order, so that every batch mixes the sources."""

    ids: Ints
    shapes: Ints
    fingerprint: str  # of which documents these are

    @classmethod
    def shuffled(cls, corpus: Corpus, id_of_form: Ints) -> "TrainingText":
        """The same order for the same documents, whatever the order of their files."""
        whole = corpus.joined()
        tokens = whole.take(whole.shuffled_order()).tokens
        shape_of_form = np.array([case_shape(form) for form in corpus.forms], np.uint8)
        fingerprint = hashlib.sha256(np.sort(whole.places).tobytes()).hexdigest()[:16]
        return cls(id_of_form[tokens], shape_of_form[tokens], fingerprint)
