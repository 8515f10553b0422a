import subprocess
import sys

import numpy as np
import pytest

from build_model.mixing.examples import Examples
from build_model.mixing.fitting import gradients
from nextword import Predictor, ranker
from nextword.context import LONGEST_CONTEXT, Contexts
from nextword.passage import Passage
from nextword.tokenizer import START, is_boundary
from tests.helpers import DAYS, documents, table, words

LONG_TEXT = " ".join(documents(25, seed=7))


def read(predictor, text):
    vocabulary = predictor.model.vocabulary
    passage = Passage.of([START, *vocabulary.tokenizer.tokens(text)], vocabulary, {})
    return Contexts(passage, np.arange(1, len(passage.ids) + 1))


def test_a_typed_name_can_be_suggested(mixed_model):
    text = "Zorblat digs the old pond. I told"
    assert Predictor.load(mixed_model).predict(text)[0].word == "Zorblat"
    assert "Zorblat" not in words(Predictor.load(mixed_model, tables_only=True).predict(text, 999))


def test_similar_words_share_a_class(mixed_model):
    words_by_id = table(mixed_model, "vocabulary")["spelling"]
    classes = dict(zip(words_by_id, table(mixed_model, "classes")["class"], strict=True))
    assert len({classes[day] for day in DAYS}) == 1
    assert classes["Monday"] != classes["the"]


def test_the_mixture_is_a_distribution(mixed_model):
    everything = Predictor.load(mixed_model).predict("Zorblat waters the", k=10**6)
    # What is missing is the share of rare words that have not been typed.
    assert 0.97 < sum(suggestion.probability for suggestion in everything) <= 1 + 1e-6


def test_a_context_is_bounded_and_seldom_moves(shipped):
    contexts = read(shipped, LONG_TEXT)
    assert len(contexts.ends) > 3 * LONGEST_CONTEXT
    assert (contexts.ends - contexts.starts).max() <= LONGEST_CONTEXT
    assert is_boundary(contexts.passage.ids[contexts.starts]).all()
    assert len(set(contexts.starts)) < len(contexts.ends) / 30


def test_typing_and_pasting_give_the_very_same_answer(shipped):
    chunks = LONG_TEXT.split()[:230]
    typed = [shipped.predict(" ".join(chunks[:n])) for n in range(1, len(chunks) + 1)]
    pasting = Predictor.load()
    for n in (230, 190, 100, 3):  # backwards, so that nothing remembered can help
        assert pasting.predict(" ".join(chunks[:n])) == typed[n - 1]
    assert pasting.predict("Far back, this is forgotten. " * 10**5 + " ".join(chunks)) == typed[-1]


def test_evaluation_sees_what_the_page_sees(shipped):
    contexts = read(shipped, LONG_TEXT)
    _, together = shipped.model.mixture.forecast(contexts).best(5)
    chunks = LONG_TEXT.split()
    for n in range(1, len(chunks), 13):
        text = " ".join(chunks[:n])
        alone = [suggestion.probability for suggestion in shipped.predict(text)]
        at = len(shipped.model.vocabulary.tokenizer.tokens(text))
        np.testing.assert_allclose(together[at], alone, rtol=1e-3)


def test_gradients_match_finite_differences():
    rng = np.random.default_rng(0)
    shapes = {"A": (3, 4), "C": (2, 4), "a": 4, "B": (4, 5), "b": 5, "v": 5, "u": 3, "d": 1}
    weights = {name: rng.normal(size=shape) / 2 for name, shape in shapes.items()}
    # The second context's answer is no candidate, so it comes with one word of noise.
    is_answer, noise = np.array([0, 1, 0, 0, 1, 0], bool), np.array([0, 0, 0, 0, 0.2, 0.4])
    batch = Examples(
        rng.normal(size=(2, 2)), np.array([3, 3]), rng.normal(size=(6, 3)), is_answer, noise
    )

    def loss(weights):
        odds = np.exp(ranker.layers(weights, batch.words, batch.contexts, batch.lengths)[-1])
        first, second = odds[1] / (1 + odds[:3].sum()), 1 / (1 + odds[3])
        told_from_noise = odds[4] / (odds[4] + 0.2) * 0.4 / (odds[5] + 0.4)
        return -np.log(first * second * told_from_noise) / 2

    for name, gradient in gradients(weights, batch).items():
        nudge = 1e-7 * rng.normal(size=gradient.shape)
        change = loss(weights | {name: weights[name] + nudge}) - loss(weights)
        assert change == pytest.approx((gradient * nudge).sum(), rel=1e-3)


def test_the_app_imports_nothing_that_only_the_build_needs():
    code = "import sys, app; print(*{'torch', 'pandas', 'build_model', 'tqdm'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
