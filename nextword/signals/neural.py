"""A small LSTM language model in numpy. `build_model.neural.network` has its equations."""

from collections import OrderedDict
from threading import Lock

import numpy as np

from nextword.arrays import Floats, Ints, ranges
from nextword.context import Contexts
from nextword.folder import ModelFolder
from nextword.signals.base import Opinion, pooled
from nextword.tokenizer import UNKNOWN_ID
from nextword.vocabulary import Vocabulary
from nextword.weights import Weights, read_weights

_SHORTLIST = 4096  # only the commonest words are searched; any word can still be scored
_PROPOSED = 20
_REMEMBERED_STATES = 512

_State = tuple[Floats, Floats]


def _unit(vectors: Floats) -> Floats:
    mean_square = np.vecdot(vectors, vectors)[:, None] / vectors.shape[1]
    return vectors / np.sqrt(mean_square + 1e-6)


class Neural:
    """Features of a word: its log-probability, and its lead over the network's favourite.

    `weights` are named as in PyTorch. A matrix is int8, to be multiplied row by row by its
    ``.scales``, and ``words`` has the vocabulary id of each row of the embedding.
    """

    def __init__(self, weights: Weights, vocabulary: Vocabulary) -> None:
        self._weights = w = dict(weights)
        for name in ("lstm.weight_hh_l0", "project.weight", "up.weight", "down.weight"):
            w[name] = w[name] * w[f"{name}.scales"][:, None]
        self._vectors, self._scales, words = w["embedding"], w["embedding.scales"], w["words"]
        self._row_of = np.full(len(vocabulary), UNKNOWN_ID, np.uint16)
        self._row_of[words] = np.arange(len(words))
        self._entry = w.pop("lstm.weight_ih_l0").astype(np.float32).T
        self._entry_scales = w["lstm.weight_ih_l0.scales"]
        self._entry_by_shape = w["shape"] @ self._entry * self._entry_scales
        self._entry_by_shape += w["lstm.bias_ih_l0"] + w["lstm.bias_hh_l0"]
        listed = np.flatnonzero(vocabulary.can_suggest[words] | (words == UNKNOWN_ID))[:_SHORTLIST]
        self._shortlist, self._shortlist_bias = words[listed], w["bias"][listed]
        self._shortlist_vectors = self._embed(listed)
        # The pool of rare words shares its probability among those that the network lacks.
        is_pooled = self._row_of == UNKNOWN_ID
        share = vocabulary.frequencies / vocabulary.frequencies[is_pooled].sum()
        self._log_share = np.where(is_pooled, np.log(share), 0).astype(np.float32)
        self._states: OrderedDict[bytes, _State] = OrderedDict()
        self._lock = Lock()

    def consult(self, contexts: Contexts) -> Opinion:
        """See `Signal`."""
        output = self.outputs(contexts)
        logits = output @ self._shortlist_vectors.T + self._shortlist_bias
        highest = logits.max(axis=1, keepdims=True)
        logits -= highest
        k = min(_PROPOSED, logits.shape[1])
        proposals = self._shortlist[logits.argpartition(-k)[:, -k:]]
        weights = np.exp(logits)
        total = weights.sum(axis=1, keepdims=True)
        log_total = np.log(total)

        def about_words(words: Ints) -> Floats:
            ids = pooled(words)
            log_share = self._log_share[ids]
            lead = self.logits(output, ids) + log_share - highest
            return np.array([lead - log_total, np.exp(lead), log_share < 0]).swapaxes(0, 1)

        entropy = log_total - np.vecdot(weights, logits)[:, None] / total
        about_context = log_total, entropy, logits[:, :1] - log_total  # the last is for rare words
        return Opinion(proposals, np.concatenate(about_context, axis=1), about_words)

    def logits(self, output: Floats, ids: Ints) -> Floats:
        """For output vectors (n, width) and words (n, m): E[w] · output + b[w]."""
        rows = self._row_of[ids]
        products = self._vectors[rows].astype(np.float32) @ output[:, :, None]
        return products[:, :, 0] * self._scales[rows] + self._weights["bias"][rows]

    def outputs(self, contexts: Contexts) -> Floats:
        """The output vector after each context."""
        w, passage = self._weights, contexts.passage
        rows = self._row_of[passage.ids]
        if len(contexts.ends) == 1:
            span = slice(contexts.starts[0], contexts.ends[0])
            memory = self._resume(rows[span], passage.shapes[span])
        else:
            memory = self._read_together(rows, passage.shapes, contexts.starts, contexts.ends)
        last = contexts.ends - 1
        x = _unit(self._embed(rows[last])) + w["shape"][passage.shapes[last]]
        y = memory @ w["project.weight"].T + w["project.bias"] + 0.1 * x
        raised = np.maximum(_unit(y) @ w["up.weight"].T + w["up.bias"], 0)
        y += np.square(raised) @ w["down.weight"].T + w["down.bias"]
        return _unit(y) * w["gain"]

    def _embed(self, rows: Ints) -> Floats:
        return self._vectors[rows] * self._scales[rows, None]

    def _gate_inputs(self, rows: Ints, shapes: Ints) -> Floats:
        """W x + b for each token.

        Both factors hold small whole numbers, so float32 sums them exactly in any order, and a
        pasted text gets the very same numbers as one typed word by word.
        """
        whole, scales = self._vectors[rows].astype(np.float32), self._scales[rows]
        to_unit = scales / np.sqrt(np.vecdot(whole, whole) * scales**2 / whole.shape[1] + 1e-6)
        gates: Floats = whole @ self._entry * self._entry_scales * to_unit[:, None]
        return gates + self._entry_by_shape[shapes]

    def _step(self, gate_inputs: Floats, state: _State) -> _State:
        """c = σ(f) c + σ(i) tanh(g) and h = σ(o) tanh(c), using σ(z) = ½ + ½ tanh(z / 2)."""
        memory, cell = state
        gates = gate_inputs + memory @ self._weights["lstm.weight_hh_l0"].T
        gates = gates.reshape(len(gates), 4, -1)
        candidate = np.tanh(gates[:, 2])
        opened = 0.5 + 0.5 * np.tanh(0.5 * gates)
        cell = opened[:, 1] * cell + opened[:, 0] * candidate
        return opened[:, 3] * np.tanh(cell), cell

    def _blank(self, rows: int) -> _State:
        zeros = np.zeros((rows, self._weights["project.weight"].shape[1]), np.float32)
        return zeros, zeros

    def _resume(self, rows: Ints, shapes: Ints) -> Floats:
        """Read one context, going on from the state after its longest remembered beginning."""
        tokens = (rows.astype(np.uint32) << 8 | shapes).tobytes()
        with self._lock:
            lengths = range(len(rows), 0, -1)
            done = next((n for n in lengths if tokens[: 4 * n] in self._states), 0)
            state = self._states.pop(tokens[: 4 * done]) if done else self._blank(1)
            self._states[tokens[: 4 * done]] = state  # now among the last to be forgotten
            if done < len(rows):
                for at, gates in enumerate(self._gate_inputs(rows[done:], shapes[done:]), done + 1):
                    state = self._step(gates[None], state)
                    if at > len(rows) - 4:  # the last few tokens may yet be edited
                        self._states[tokens[: 4 * at]] = state
            while len(self._states) > _REMEMBERED_STATES:
                self._states.popitem(last=False)
        return state[0]

    def _read_together(self, rows: Ints, shapes: Ints, starts: Ints, ends: Ints) -> Floats:
        """Read many contexts side by side. Those with the same start share one pass."""
        firsts, pass_of = np.unique(starts, return_inverse=True)
        lengths = np.zeros(len(firsts), np.int64)
        np.maximum.at(lengths, pass_of, ends - starts)
        read = ranges(firsts, lengths)
        offsets = np.cumsum(lengths) - lengths
        gate_inputs = self._gate_inputs(rows[read], shapes[read])
        longest_first = offsets[np.argsort(-lengths)]
        memory, cell = self._blank(len(firsts))
        memories = np.empty((len(read), memory.shape[1]), np.float32)
        for step in range(lengths.max()):
            at = longest_first[: np.count_nonzero(lengths > step)] + step
            memory, cell = self._step(gate_inputs[at], (memory[: len(at)], cell[: len(at)]))
            memories[at] = memory
        return memories[offsets[pass_of] + ends - starts - 1]


def load(folder: ModelFolder, vocabulary: Vocabulary) -> Neural:
    """The signal, from the network's weights."""
    return Neural(read_weights(folder.table("neural")), vocabulary)
