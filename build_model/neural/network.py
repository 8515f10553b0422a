"""The network in PyTorch. `nextword.signals.neural` runs the same equations in numpy."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from nextword.tokenizer import CASE_SHAPES

WIDTH, MEMORY, FEED_FORWARD = 256, 384, 1024
State = tuple[Tensor, Tensor]


def _unit(vectors: Tensor) -> Tensor:
    return functional.rms_norm(vectors, vectors.shape[-1:], eps=1e-6)


class Network(nn.Module):
    """An LSTM and a feed-forward layer between tied embeddings.

    x = unit(E[word]) + S[case shape]
    y = P lstm(x) + x / 10
    y = y + D relu(U unit(y))²
    logit(w) = E[w] · (g unit(y)) + b[w]
    """

    def __init__(self, frequencies: Tensor) -> None:
        super().__init__()
        self.embedding = nn.Parameter(0.05 * torch.randn(len(frequencies), WIDTH))
        self.bias = nn.Parameter(frequencies.log())
        self.shape = nn.Parameter(torch.zeros(CASE_SHAPES, WIDTH))
        self.lstm = nn.LSTM(WIDTH, MEMORY)
        self.project = nn.Linear(MEMORY, WIDTH)
        self.up = nn.Linear(WIDTH, FEED_FORWARD)
        self.down = nn.Linear(FEED_FORWARD, WIDTH)
        self.gain = nn.Parameter(torch.full((WIDTH,), 0.5))
        nn.init.zeros_(self.down.weight)

    def forward(
        self, embedded: Tensor, shapes: Tensor, state: State | None
    ) -> tuple[Tensor, State]:
        """The output vector after each token. Inputs are time by batch."""
        x = _unit(embedded) + functional.embedding(shapes, self.shape)
        memory, next_state = self.lstm(x, state)
        y = self.project(memory) + 0.1 * x
        y = y + self.down(functional.relu(self.up(_unit(y))).square())
        return _unit(y) * self.gain, next_state

    def sampled_loss(
        self, words: Tensor, shapes: Tensor, state: State | None, inclusion: Tensor
    ) -> tuple[Tensor, State]:
        """Cross-entropy of each next word, against a sample of the vocabulary.

        Word w joins the sample with chance inclusion[w] = π(w), and stands for 1 / π(w) words:
            loss = log(1 + Σ over sampled w ≠ target of exp(logit(w) - logit(target)) / π(w))
        """
        sample = (torch.rand_like(inclusion) < inclusion).nonzero()[:, 0]
        # One look-up for both uses, because each look-up costs a gradient as big as the table.
        vectors = functional.embedding(torch.cat([words.flatten(), sample]), self.embedding)
        embedded, sampled = torch.split(vectors, [words.numel(), len(sample)])
        embedded = embedded.view(*words.shape, WIDTH)
        output, next_state = self(embedded[:-1], shapes[:-1], state)
        output, targets = output.flatten(0, 1), words[1:].flatten()
        right = (output * embedded[1:].flatten(0, 1)).sum(1) + self.bias[targets]
        wrong = torch.addmm(self.bias[sample] - inclusion[sample].log(), output, sampled.T)
        wrong = wrong.masked_fill_(targets[:, None] == sample, -1e4)
        loss = functional.softplus(wrong.logsumexp(1) - right).mean()
        return loss, (next_state[0].detach(), next_state[1].detach())
