"""Keep an evaluation in its model's folder, for the page to show."""

import json
from typing import Any

from nextword.folder import EVALUATION, ModelFolder


def save_evaluation(folder: ModelFolder, figures: dict[str, Any]) -> None:
    """The record names its model, so that a later model in the folder never shows it."""
    record = {"model": folder.manifest["checksum"]} | figures
    unfinished = folder.path / f".{EVALUATION}"
    unfinished.write_text(json.dumps(record, indent=2) + "\n")
    unfinished.replace(folder.path / EVALUATION)
