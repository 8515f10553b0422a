"""A model in memory."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import pyarrow as pa

from nextword.blocklist import Blocklist
from nextword.casing import Casing
from nextword.folder import ModelFolder
from nextword.followers import Followers
from nextword.mixture import Mixture
from nextword.signals import SIGNALS
from nextword.signals.ngrams import Ngrams
from nextword.tables import Tables
from nextword.tokenizer import make_tokenizer
from nextword.vocabulary import Vocabulary
from nextword.weights import read_weights


@dataclass(frozen=True)
class Model:
    """Everything that was read from one model folder. Without a mixture it is plain Kneser-Ney."""

    folder: ModelFolder
    vocabulary: Vocabulary
    casing: Casing
    tables: Tables
    mixture: Mixture | None

    @classmethod
    def load(cls, path: Path, tables_only: bool = False) -> "Model":
        """Raises `NextwordError` if the model is missing, damaged or too new."""
        folder = ModelFolder(path)
        manifest = folder.manifest
        vocabulary = Vocabulary(
            folder.table("vocabulary"),
            folder.table("corrections"),
            make_tokenizer(manifest["settings"]["tokenized"], manifest["abbreviations"].split()),
            Blocklist(folder.table("blocklist")["entry"].to_pylist()),
        )
        names = [] if tables_only else manifest.get("mixture", {}).get("signals", [])
        # The tables come last, so that the others' working memory is never on top of them.
        others = {
            name: import_module(f"nextword.signals.{name}").load(folder, vocabulary)
            for name in SIGNALS
            if name in names and name != "ngrams"
        }
        followers = Followers(folder.blocks("ngrams"))
        tables = Tables(followers, manifest["tables"]["discounts"], vocabulary.can_suggest)
        mixture = None
        if names:
            signals = {"ngrams": Ngrams(tables, vocabulary)} | others
            mixture = Mixture(signals, read_weights(folder.table("ranker")), tables, vocabulary)
        casing = Casing(vocabulary, folder.table("capitals"))
        pa.default_memory_pool().release_unused()  # or Arrow keeps its buffers, tens of megabytes
        return cls(folder, vocabulary, casing, tables, mixture)
