"""Train the network for a set time, with checkpoints to resume from."""

import logging
import pickle
import time
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from build_model.neural.muon import Muon
from build_model.neural.network import Network, State
from build_model.neural.text import TrainingText
from nextword.errors import NextwordError
from nextword.tokenizer import UNKNOWN_ID

logger = logging.getLogger(__name__)

KNOWN_WORDS = 32768
_STEPS_BACK = 32  # how far gradients flow back in time
_ROWS = 192
_SAMPLED_WORDS = 1024
_MOST_PASSES = 4  # beyond this the network starts to learn its text by heart
_WARM_UP_STEPS = 40
_DECAY_SHARE = 0.7
_CHECKPOINT_SECONDS = 120


@dataclass
class Progress:
    """How much training a network has had."""

    steps: int = 0
    tokens: int = 0
    seconds: float = 0.0


class Trainer:
    """A network and its optimisers, picked up from `folder` if it has a checkpoint of this text.

    A checkpoint keeps its own list of words, so it outlives a change of vocabulary settings.
    """

    def __init__(self, text: TrainingText, vocabulary: list[str], folder: Path) -> None:
        self._path = folder / f"{text.fingerprint}.pt"
        saved = self._read_checkpoint()
        self.words: list[str] = saved.get("words", vocabulary[:KNOWN_WORDS])
        self.progress = Progress(**saved.get("progress", {}))
        row_of = {word: row for row, word in enumerate(self.words)}
        rows = np.array([row_of.get(word, UNKNOWN_ID) for word in vocabulary], np.int32)[text.ids]
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        width = max(1, min(_ROWS, len(rows) // 20_000))  # a small text still gets many steps
        self._columns = [
            torch.from_numpy(values[: len(rows) // width * width]).view(width, -1).T
            for values in (rows, text.shapes)
        ]

        torch.manual_seed(self.progress.steps)
        counts = torch.bincount(torch.from_numpy(rows), minlength=len(self.words)) + 1.0
        self._inclusion = _inclusion_chances(counts).to(self._device)
        self.network = Network(counts / counts.sum()).to(self._device)
        self._optimizers = _optimizers(self.network)
        if saved:
            self.network.load_state_dict(saved["network"])
            for optimizer, state in zip(self._optimizers, saved["optimizers"], strict=True):
                optimizer.load_state_dict(state)
            logger.info("Resuming after %.1f minutes of training.", self.progress.seconds / 60)

    def train(self, minutes: float) -> None:
        """Go on until the network has had `minutes` in all. The rate falls to zero by then."""
        torch.set_flush_denormal(True)
        progress, state = self.progress, None
        most_tokens = _MOST_PASSES * self._columns[0].numel()
        saved_at, loss = progress.seconds, None
        layout = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"

        def share_done() -> float:
            return max(progress.seconds / (60 * minutes), progress.tokens / most_tokens)

        with tqdm(desc="Training", total=1, bar_format=layout, leave=False, disable=None) as bar:
            while (done := share_done()) < 1:
                warmth = min(1, (progress.steps + 1) / _WARM_UP_STEPS)
                latest, state = self._step(warmth * min(1, (1 - done) / _DECAY_SHARE), state)
                loss = latest if loss is None else 0.98 * loss + 0.02 * latest
                bar.update(done - bar.n)
                if progress.seconds - saved_at >= _CHECKPOINT_SECONDS or share_done() >= 1:
                    saved_at = progress.seconds
                    self.save()
                    message = "Checkpoint at %.1f minutes: %s tokens read, loss %.3f."
                    logger.info(message, saved_at / 60, f"{progress.tokens:,}", loss)
        torch.set_flush_denormal(False)

    def _step(self, rate: float, state: State | None) -> tuple[float, State]:
        started = time.monotonic()
        windows = max(1, (len(self._columns[0]) - 1) // _STEPS_BACK)
        at = self.progress.steps % windows * _STEPS_BACK
        words, shapes = (
            column[at : at + _STEPS_BACK + 1].to(self._device).long() for column in self._columns
        )
        loss, state = self.network.sampled_loss(words, shapes, state, self._inclusion)
        self.network.zero_grad()
        torch.autograd.backward(loss)
        for optimizer in self._optimizers:
            for group in optimizer.param_groups:
                group["lr"] = rate * group.setdefault("peak_lr", group["lr"])
            optimizer.step()
        value = loss.item()
        self.progress.steps += 1
        self.progress.tokens += words[1:].numel()
        self.progress.seconds += time.monotonic() - started
        return value, state

    def save(self) -> None:
        """Replace the checkpoint in one step, so that a kill never leaves half of one."""
        self._path.parent.mkdir(parents=True, exist_ok=True)
        checkpoint = {
            "words": self.words,
            "progress": asdict(self.progress),
            "network": self.network.state_dict(),
            "optimizers": [optimizer.state_dict() for optimizer in self._optimizers],
        }
        unfinished = self._path.with_suffix(".part")
        with unfinished.open("wb") as file:
            torch.save(checkpoint, file)
        unfinished.replace(self._path)

    def _read_checkpoint(self) -> dict[str, Any]:
        if not self._path.exists():
            return {}
        try:
            return dict(torch.load(self._path, map_location="cpu", weights_only=True))
        except (RuntimeError, EOFError, OSError, pickle.UnpicklingError) as error:
            raise NextwordError(f"{self._path} is damaged. Delete it to train afresh.") from error


def _inclusion_chances(counts: Tensor) -> Tensor:
    """π(w) = min(1, c count(w)^¾), with c such that a sample has about `_SAMPLED_WORDS` words."""
    weights = counts**0.75
    scale = _SAMPLED_WORDS / weights.sum()
    for _ in range(20):
        scale *= min(_SAMPLED_WORDS, len(counts)) / (scale * weights).clamp(max=1).sum()
    return (scale * weights).clamp(max=1)


def _optimizers(network: Network) -> list[torch.optim.Optimizer]:
    named = dict(network.named_parameters())
    embedding = named.pop("embedding")
    matrices = [values for name, values in named.items() if "weight" in name]
    vectors = [values for name, values in named.items() if "weight" not in name]
    groups: list[dict[str, Any]] = [
        {"params": [embedding], "lr": 0.006, "weight_decay": 0.02},
        {"params": vectors, "lr": 0.002, "weight_decay": 0.0},
    ]
    adam = torch.optim.AdamW(groups, betas=(0.9, 0.995), eps=1e-10, fused=True)
    return [adam, Muon(matrices, lr=0.007)]
