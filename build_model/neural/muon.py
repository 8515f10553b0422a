"""The Muon optimiser (Jordan et al. 2024), in float32: PyTorch's own needs bfloat16 hardware."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

_MOMENTUM = 0.95
_WEIGHT_DECAY = 0.02


def _orthogonalize(matrix: Tensor) -> Tensor:
    """Move every singular value toward 1 by Newton-Schulz steps: X ← aX + (bG + cG²)X, G = XXᵀ."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalize(matrix.T).T
    a, b, c = 3.4445, -4.775, 2.0315
    x: Tensor = matrix / (matrix.norm() + 1e-9)
    for _ in range(5):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x


class Muon(torch.optim.Optimizer):
    """Nesterov momentum for weight matrices, with an equal step in every direction."""

    def __init__(self, matrices: Iterable[Tensor], lr: float) -> None:
        super().__init__(matrices, {"lr": lr})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:  # noqa: ARG002
        """Update each matrix from its gradient."""
        (group,) = self.param_groups
        for weights in group["params"]:
            momentum = self.state[weights].setdefault("momentum", torch.zeros_like(weights))
            momentum.lerp_(weights.grad, 1 - _MOMENTUM)
            direction = _orthogonalize(weights.grad.lerp(momentum, _MOMENTUM))
            tallness = max(1, weights.shape[0] / weights.shape[1])
            weights.mul_(1 - group["lr"] * _WEIGHT_DECAY)
            weights.sub_(direction, alpha=group["lr"] * tallness**0.5)
