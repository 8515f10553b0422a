import sys

import numpy as np
import pytest

from build_model.neural.export import quantize_network
from nextword import Predictor
from nextword.context import Contexts
from nextword.model import Model
from nextword.passage import Passage
from nextword.signals.neural import Neural
from tests.helpers import refusal, run_json


@pytest.fixture
def torch():
    return pytest.importorskip("torch", reason="the neural extra is not installed")


def test_numpy_agrees_with_pytorch(torch, pruned_model):
    from build_model.neural.network import Network

    vocabulary = Model.load(pruned_model).vocabulary
    torch.manual_seed(0)
    network = Network(torch.tensor(vocabulary.frequencies, dtype=torch.float32))
    for values in (
        network.down.weight,
        network.shape,
    ):  # these start as zeros, which would hide a fault
        torch.nn.init.normal_(values, std=0.05)
    parameters = {name: values.numpy() for name, values in network.state_dict().items()}
    weights = quantize_network(parameters, vocabulary.words, vocabulary)
    text = "Anna WATERS the old rose, and Zorblat digs. I told"
    passage = Passage.of(["<s>", *vocabulary.tokenizer.tokens(text)], vocabulary, {})
    ends = np.arange(1, len(passage.ids) + 1)

    def by_pytorch():
        ids, shapes = (torch.tensor(a.astype(int))[:, None] for a in (passage.ids, passage.shapes))
        output = network(network.embedding[ids], shapes, None)[0][:, 0]
        return (output @ network.embedding.T + network.bias).detach().numpy()

    signal = Neural(weights, vocabulary)
    together = signal.outputs(Contexts(passage, ends))
    singly = np.concatenate([signal.outputs(Contexts(passage, end[None])) for end in ends])
    logits = signal.logits(together, np.tile(np.arange(len(vocabulary)), (len(ends), 1)))
    np.testing.assert_allclose(singly, together, atol=1e-4)
    np.testing.assert_allclose(logits, by_pytorch(), atol=0.1)  # the cost of quantising
    for name, values in parameters.items():
        if f"{name}.scales" in weights:
            values[:] = weights[name] * weights[f"{name}.scales"][:, None]
    np.testing.assert_allclose(logits, by_pytorch(), atol=1e-4)


def test_training_resumes(torch, corpus, tmp_path):
    def build(minutes):
        options = "--neural", "--neural-minutes", minutes, "--checkpoints", tmp_path / "saved"
        return run_json("build", corpus, "--out", tmp_path / "m", "--force", *options)

    first = build(0.01)["neural"]
    assert build(0.01)["neural"] == first
    later = build(0.1)
    assert later["neural"]["steps"] > first["steps"]
    assert "neural" in later["mixture"]["signals"]
    assert Predictor.load(tmp_path / "m").predict("I live in New")[0].word == "York"


def test_a_clear_message_without_pytorch(corpus, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    assert '".[neural]"' in refusal("build", corpus, "--out", tmp_path, "--neural")
