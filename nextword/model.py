"""A model in memory."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path

from nextword.blocklist import Blocklist
from nextword.casing import Casing
from nextword.folder import ModelFolder
from nextword.followers import Followers
from nextword.mixture import Mixture
from nextword.signals import SIGNALS
from nextword.signals.base import Signal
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
    mixture: Mixture | None = None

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
        followers = Followers(folder.blocks("ngrams"))
        tables = Tables(followers, manifest["tables"]["discounts"], vocabulary.can_suggest)
        model = cls(folder, vocabulary, Casing(vocabulary, folder.table("capitals")), tables)
        if tables_only or "mixture" not in manifest:
            return model
        signals = model.load_signals(manifest["mixture"]["signals"])
        weights = read_weights(folder.table("ranker"))
        return replace(model, mixture=Mixture(signals, weights, tables, vocabulary))

    def load_signals(self, names: Iterable[str]) -> dict[str, Signal]:
        """The tables' signal, then the others that are named, in the order of `SIGNALS`."""
        signals: dict[str, Signal] = {"ngrams": Ngrams(self.tables, self.vocabulary)}
        for name in SIGNALS:
            if name in names and name not in signals:
                module = import_module(f"nextword.signals.{name}")
                signals[name] = module.load(self.folder, self.vocabulary)
        return signals
