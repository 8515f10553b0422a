"""nextword: the likeliest next words for any text."""

from importlib import import_module
from typing import TYPE_CHECKING

from nextword.errors import NextwordError

if TYPE_CHECKING:
    from nextword.predictor import Predictor, Suggestion

__all__ = ["NextwordError", "Predictor", "Suggestion"]


def __getattr__(name: str) -> object:
    # Imported on first use, so that `nextword --help` does not wait for numpy and Arrow.
    if name in __all__:
        return getattr(import_module("nextword.predictor"), name)
    raise AttributeError(f"module 'nextword' has no attribute {name!r}")
