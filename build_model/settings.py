"""The choices behind a build."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Settings:
    """`nextword build` has an option for each. They are explained in docs/commands.md."""

    test_share: float = 0.4
    min_count: int = 2
    max_size: float = 20
    language: str = "en"
    profanity: Path | None = None
    keep_profanity: bool = False
    keep_spelling: bool = False
    tables_only: bool = False
    neural: bool = False
    neural_minutes: float = 30
    checkpoints: Path = Path("checkpoints")
    tokenized: bool = False
    exact: bool = False


@dataclass(frozen=True)
class Resources:
    """What a build may use. None of it changes the model."""

    memory: int = 4 * 10**9  # bytes
    work: Path | None = None
    scheduler: str | None = None
