import math
import random
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from build_model.ngrams.discounts import estimate_discounts
from build_model.ngrams.pruning import quantize
from nextword import Predictor
from nextword.followers import key_fields
from nextword.model import Model
from nextword.tables import histories
from nextword.tokenizer import START_ID
from tests.helpers import documents, read_arpa, run, run_json, write_lines
from tests.slow_kneser_ney import SlowKneserNey

DATA = Path(__file__).parent / "data"
LIKE_LMPLZ = ("--tokenized", "--exact", "--tables-only", "--min-count", "1", "--test-share", "0")


def our_arpa(text):
    with tempfile.TemporaryDirectory() as folder:
        run("build", text, "--out", folder, *LIKE_LMPLZ)
        run("export", Path(folder, "ours.arpa"), "--model", folder)
        return read_arpa(Path(folder, "ours.arpa"))


def assert_same(ours, theirs):
    assert ours.keys() == theirs.keys()
    np.testing.assert_allclose([ours[n] for n in theirs], list(theirs.values()), rtol=0, atol=1e-4)


def test_discounts_worked_on_paper():
    # Y = 10 / (10 + 2·5) = ½;  D1 = 1 - 2·½·5/10;  D2 = 2 - 3·½·2/5;  D3 = 3 - 4·½·1/2
    assert estimate_discounts(np.array([0, 10, 5, 2, 1])) == pytest.approx((0.5, 1.4, 2))


def test_probability_worked_on_paper(build):
    # Every order falls back to D = (0.5, 1, 1.5). a, b and c follow one word each and </s> two,
    # so p(b) = 0.5/5 + (2.5/5)(1/5) = 0.2, p(b | a) = 0.5/2 + 0.5·0.2 = 0.35,
    # and p(b | <s> a) = 0.5/2 + 0.5·0.35.
    best = Predictor.load(build(["a b", "a c"], "--exact")).predict("a", k=1)
    assert best == [("b", pytest.approx(0.425))]


def test_matches_recorded_lmplz():
    assert_same(our_arpa(DATA / "parity.txt"), read_arpa(DATA / "parity.arpa"))


@pytest.mark.skipif(not shutil.which("lmplz"), reason="KenLM's lmplz is not on PATH")
def test_matches_live_lmplz(tmp_path):
    rng = random.Random(0)
    lines = [
        " ".join(f"w{int(rng.paretovariate(0.6))}" for _ in range(rng.randint(0, 12)))
        for _ in range(8000)
    ]
    text = write_lines(tmp_path / "text.txt", [*lines, "a final word"])
    options = ["-o", "4", "-S", "100M", "--discount_fallback", "--text", text, "--arpa"]
    subprocess.run(["lmplz", *options, tmp_path / "lm.arpa"], check=True, capture_output=True)
    assert_same(our_arpa(text), read_arpa(tmp_path / "lm.arpa"))


@settings(max_examples=25)
@given(
    st.lists(st.lists(st.sampled_from("abcdefg"), min_size=1, max_size=9), min_size=1, max_size=60)
)
def test_matches_the_slow_estimator(sentences):
    with tempfile.TemporaryDirectory() as folder:
        ours = our_arpa(write_lines(Path(folder, "text.txt"), map(" ".join, sentences)))
    slow = SlowKneserNey(sentences)
    listed = {(*context, word) for context, words in slow.followers.items() for word in words}
    expected = {
        " ".join(ngram): (
            0 if ngram == ("<s>",) else math.log10(slow.probability(ngram[-1], ngram[:-1])),
            math.log10(slow.backoff(ngram)),
        )
        for ngram in listed | {("<s>",), ("<unk>",)}
    }
    assert_same(ours, expected)


@pytest.fixture(scope="module")
def distributions(pruned_model):
    """The tables, rows for every stored context and some unseen ones, and whole distributions."""
    model = Model.load(pruned_model)
    size = len(model.vocabulary)
    stored = key_fields(model.tables.followers.contexts[:-1])[:, 1:]
    unseen = histories(np.random.default_rng(0).integers(0, size, 100))
    rows = model.tables.rows(np.concatenate([stored, unseen]))
    p = model.tables.probabilities(rows, np.arange(size)[None])
    p[:, START_ID] = 0
    return model, rows, p


def test_pruned_distributions_sum_to_one(distributions):
    model, _, p = distributions
    figures = model.folder.manifest["tables"]
    assert 0 < figures["kept"][3] < figures["seen"][3] / 2
    np.testing.assert_allclose(p.sum(axis=1), 1, atol=1e-5)


@pytest.mark.parametrize("k", [1, 5, 40])
def test_best_equals_a_scan_of_the_vocabulary(distributions, k):
    model, rows, p = distributions
    expected = np.argsort(-p * model.vocabulary.can_suggest, kind="stable")[:, :k]
    np.testing.assert_array_equal(model.tables.best(rows, k)[0], expected)


@given(st.integers(0, 10**9))
def test_rounding_keeps_small_counts_and_stays_close(count):
    rounded = int(quantize(np.array([count]), 4)[0])
    assert abs(rounded - count) <= (0 if count <= 16 else count / 15)


def test_kenlm_scores_a_pruned_export_as_we_do(pruned_model, tmp_path):
    kenlm = pytest.importorskip("kenlm", reason="the kenlm package is not installed")
    run("export", tmp_path / "pruned.arpa", "--model", pruned_model)
    theirs, model = kenlm.Model(str(tmp_path / "pruned.arpa")), Model.load(pruned_model)
    for document in documents(200, seed=9):
        tokens = model.vocabulary.tokenizer.tokens(document)
        ids = model.vocabulary.ids(["<s>", *tokens[: tokens.index("</s>") + 1]])
        ours = model.tables.probabilities(model.tables.rows(histories(ids[:-1])), ids[1:, None])
        sentence = " ".join(model.vocabulary.words[n] for n in ids[1:-1])
        scores = [score for score, *_ in theirs.full_scores(sentence)]
        np.testing.assert_allclose(scores, np.log10(ours[:, 0]), atol=1e-4)


def test_perplexity_is_the_slow_estimators(build, tmp_path):
    training, test = [["a", "b", "c"], ["a", "c"], ["b", "c", "a"]], ["a", "b", "z"]
    model = build(list(map(" ".join, training)), "--tokenized", "--exact")
    figures = run_json(
        "evaluate", write_lines(tmp_path / "t.txt", [" ".join(test)]), "--model", model
    )
    slow, tokens = SlowKneserNey(training), ("<s>", *test, "</s>")
    p = [slow.probability(tokens[at], tokens[max(0, at - 3) : at]) for at in range(1, 5)]
    assert figures["perplexity"] == pytest.approx(math.prod(p) ** (-1 / 4))
