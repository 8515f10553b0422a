"""A trained network's weights, quantised, as `nextword.signals.neural` reads them."""

from collections.abc import Mapping

import numpy as np

from nextword.arrays import Floats
from nextword.vocabulary import Vocabulary
from nextword.weights import Weights


def quantize_network(
    parameters: Mapping[str, Floats], words: list[str], vocabulary: Vocabulary
) -> Weights:
    """Matrices become int8 with a scale for each row. `words` are those of the embedding's rows."""
    rows = [row for row, word in enumerate(words) if word in vocabulary.id_of_word]
    weights: Weights = {
        "words": np.array([vocabulary.id_of_word[words[r]] for r in rows], np.uint16)
    }
    for name, array in parameters.items():
        values = array[rows] if name in ("embedding", "bias") else array
        if name == "embedding" or "weight" in name:
            scales = np.maximum(np.abs(values).max(axis=1), 1e-12) / 127
            weights[f"{name}.scales"] = scales
            values = np.rint(values / scales[:, None]).astype(np.int8)
        weights[name] = values
    return weights
