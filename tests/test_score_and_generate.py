import json
import math
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nextword import Predictor, scoring
from tests.helpers import documents, refusal, run, run_json, words, write_lines


@given(st.text(max_size=80))
def test_any_text_has_a_finite_score(shipped, text):
    score = shipped.score(text)
    assert all(-math.inf < token.log10_probability <= 0 for token in score.tokens)
    assert 1 <= score.perplexity < math.inf


@pytest.mark.parametrize("kind", ["pruned_model", "mixed_model"])
def test_score_agrees_with_evaluate_however_it_is_cut(kind, request, tmp_path, monkeypatch):
    model, text = request.getfixturevalue(kind), " ".join(documents(20, seed=4))
    figures = run_json(
        "evaluate", write_lines(tmp_path / "a.txt", [text]), "--model", model, "--no-split"
    )
    monkeypatch.setattr(scoring, "_TOKENS_AT_ONCE", 70)
    assert Predictor.load(model).score(text).perplexity == pytest.approx(
        figures["perplexity"], rel=1e-4
    )


def test_the_command_scores_each_line_and_names_the_model(mixed_model):
    result = run(
        "score", "--model", mixed_model, "--json", stdin="Thanks for the help\nhelp the qzx for\n"
    )
    likely, unlikely = map(json.loads, result.stdout.splitlines())
    assert likely["perplexity"] < unlikely["perplexity"]
    assert [token["known"] for token in unlikely["tokens"]] == [True, True, False, True, True]
    assert "by the tables" in run("score", "--model", mixed_model, "--tables-only", "hello").stdout


def test_among_ranks_just_the_given_words(shipped):
    ranked = shipped.predict(
        "I would like a cup of", among=["qzxv", "gravel", "coffee", "well-known"]
    )
    assert (words(ranked)[0], len(ranked)) == ("coffee", 4)
    assert words(ranked).index("gravel") < words(ranked).index("qzxv")
    best = shipped.predict("Thanks for the")[0]
    assert shipped.predict("Thanks for the", among=[best.word])[0][1] == pytest.approx(
        best[1], rel=1e-4
    )


def test_among_on_the_command_line(pruned_model):
    command = "predict", "--model", pruned_model, "I live in New", "--among"
    assert run(*command, "rose, York").stdout == "York rose\n"
    assert "'42' is not a word" in refusal(*command, "rose,42")


def test_generation_is_seeded_and_has_only_words(shipped):
    text = shipped.generate("Once upon a", 100, seed=1)
    assert (
        text
        == shipped.generate("Once upon a", 100, seed=1)
        != shipped.generate("Once upon a", 100, seed=2)
    )
    assert len(text.split()) == 100
    assert all(word.rstrip(".,").replace("'", "").isalpha() for word in text.split())


def test_temperature(build):
    predictor = Predictor.load(build(["go left"] * 300 + ["go right"] * 100))

    def share_left(temperature):
        drawn = Counter(
            predictor.generate("go", 1, seed=n, temperature=temperature) for n in range(400)
        )
        return drawn["left"] / 400

    # At one half, 3 to 1 becomes 9 to 1.
    assert list(map(share_left, (0, 0.5, 1))) == pytest.approx([1, 0.9, 0.75], abs=0.05)


def test_the_command_continues_the_text(pruned_model):
    result = run("generate", "I live in", "-n", 2, "--temperature", 0, "--model", pruned_model)
    assert result.stdout == "I live in New York\n"
