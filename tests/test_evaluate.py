import shutil
import textwrap

import numpy as np
import pytest

from build_model.corpus.split import places
from build_model.evaluation.summary import interval
from nextword import Predictor
from nextword.folder import ModelFolder
from tests.helpers import documents, refusal, run, run_json, table, words, write_lines


@pytest.mark.parametrize("kind", ["pruned_model", "mixed_model"])
def test_figures_equal_asking_the_predictor_word_by_word(kind, request, tmp_path):
    model = request.getfixturevalue(kind)
    lines = [*documents(80, seed=3), *(f"I dont like shit, @you qzx {n}" for n in range(9))]
    predictor, ranks = Predictor.load(model), []
    for line in np.array(lines)[places(lines) < 0.4]:
        chunks = line.split()
        for at, chunk in enumerate(chunks):
            if chunk[0].isalpha():
                offered = [word.lower() for word in words(predictor.predict(" ".join(chunks[:at])))]
                ranks.append([*offered, word := chunk.strip(".,!").lower()].index(word))
    figures = run_json("evaluate", write_lines(tmp_path / "a.txt", lines), "--model", model)
    assert figures["targets"] == len(ranks)
    for k in (1, 3, 5):
        assert figures[f"top{k}"] == pytest.approx(np.mean(np.array(ranks) < k))
    assert figures["unknown_rate"] > 0


def test_test_text_never_reaches_the_model(build):
    lines = [f"we saw q{a}{b}" for a in "aeiou" for b in "bdgklmn"]
    known = set(table(build(lines, "--test-share", "0.4"), "vocabulary")["word"])
    assert [line.split()[-1] in known for line in lines] == list(places(lines) >= 0.4)


def test_a_mixed_model_beats_its_tables_and_is_calibrated(corpus, mixed_model):
    figures = run_json("evaluate", corpus, "--model", mixed_model, "--sample", "8000")
    assert 8000 <= figures["targets"] < 8100 < figures["test_words"]
    assert figures["top5"] > figures["tables"]["top5"] + 0.03 > figures["baseline"]["top5"]
    assert figures["perplexity"] < figures["tables"]["perplexity"]
    assert figures["signal_gains"]["typed"]["top5"] > 0.01
    assert sum(source["targets"] for source in figures["sources"].values()) == figures["targets"]
    for part in figures["calibration"]:
        assert part["suggestions"] < 1000 or abs(part["shown"] - part["came_true"]) < 0.04


def test_keystrokes_worked_on_paper(build, tmp_path):
    # "good" is offered at once: 1 key for 5. "xy" is never offered: 3 keys for 3.
    text = write_lines(tmp_path / "a.txt", ["good xy"])
    figures = run_json("evaluate", text, "--model", build(["good day"]))
    assert figures["keystrokes_saved"] == 1 - 4 / 8


def test_scoring_training_text_is_always_said(build, corpus, pruned_model, tmp_path):
    text = write_lines(tmp_path / "a.txt", documents(30))
    assert "no test split" in run("evaluate", text, "--model", build(text)).stdout
    assert (
        "training side"
        in run_json("evaluate", text, "--model", pruned_model, "--no-split")["caveat"]
    )
    assert run_json("evaluate", text, "--model", pruned_model)["caveat"] is None
    book = write_lines(tmp_path / "b.txt", [textwrap.fill(d, 40) + "\n" for d in documents(30)])
    model = build(book, "--test-share", "0.4")
    assert (
        "changed sides"
        in run_json("evaluate", book, "--model", model, "--layout", "lines")["caveat"]
    )


def test_nothing_to_score(pruned_model, tmp_path):
    text = write_lines(tmp_path / "a.txt", ["123 456"])
    assert "no words to score" in refusal("evaluate", text, "--model", pruned_model)


def test_intervals_widen_when_documents_succeed_or_fail_whole():
    assert interval(np.tile([0.0, 1], 50), np.ones(100)) == pytest.approx(
        [0.4038, 0.5962], abs=1e-4
    )
    assert interval(np.tile([0.0, 50], 50), np.full(100, 50)) == pytest.approx(
        [0.4038, 0.5962], abs=1e-4
    )


def test_a_saved_evaluation_belongs_to_one_model(pruned_model, tmp_path):
    model = shutil.copytree(pruned_model, tmp_path / "m")
    text = write_lines(tmp_path / "a.txt", documents(30))
    figures = run_json("evaluate", text, "--model", model, "--save")
    assert ModelFolder(model).evaluation()["top5"] == figures["top5"]
    run("build", text, "--out", model, "--force")
    assert ModelFolder(model).evaluation() is None


def test_all_scores_every_word_and_the_breakdowns_add_up(mixed_model, tmp_path):
    text = write_lines(tmp_path / "a.txt", documents(40))
    figures = run_json("evaluate", text, "--model", mixed_model, "--sample", "5", "--all")
    assert figures["targets"] == figures["test_words"]
    for key in ("by_context_length", "by_word_frequency"):
        hits = sum(group["targets"] * group["top5"] for group in figures[key].values())
        assert hits == pytest.approx(figures["targets"] * figures["top5"])


def test_a_corpus_on_one_line_is_still_sampled(build, tmp_path):
    model = build(documents(300), "--tokenized")
    line = write_lines(tmp_path / "line.txt", [" ".join(documents(3000, seed=4))])
    figures = run_json("evaluate", line, "--model", model, "--sample", 100)
    assert figures["targets"] == len(line.read_text("utf-8").split()) > 50_000
    assert figures["sample_words"] == figures["keystroke_words"] <= 10_000
