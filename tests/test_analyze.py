import math
import random
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from build_model.analysis import keys
from build_model.analysis.interpolation import fit_weights
from build_model.analysis.keys import wide_ngrams
from build_model.ngrams.tallies import count_keys
from tests.helpers import documents, refusal, run, run_json, write_lines

REFERENCE = Path(__file__).parents[2] / "shared/reference/entropy"


def test_figures_worked_on_paper(tmp_path):
    figures = run_json(
        "analyze", write_lines(tmp_path / "a.txt", ["The cat, the dog. The cat sat"])
    )
    assert (figures["tokens"], figures["types"], figures["words_seen_once"]) == (7, 4, 2)
    assert figures["ngrams"]["2"]["commonest"] == {"the cat": 2, "the dog": 1, "cat sat": 1}
    assert figures["words_to_cover"] == {"50": 2, "90": 4, "99": 4}
    # Three of the four pairs start with "the", which leads to "cat" twice and "dog" once.
    assert figures["conditional_entropy"] == pytest.approx(
        (2 * math.log2(3 / 2) + math.log2(3)) / 4
    )
    assert figures["cross_entropy"] is None


def test_more_words_than_uint16_holds(tmp_path, monkeypatch):
    monkeypatch.setattr(keys, "_PARTITION_SIZE", 20_000)
    rng = random.Random(0)
    lines = [[f"w{int(rng.random() ** 6 * 10**7)}" for _ in range(12)] for _ in range(12_000)]
    for half in (0, 1):
        write_lines(tmp_path / f"{half}.txt", map(" ".join, lines[half::2]))
    figures = run_json("analyze", tmp_path, "--tokenized")
    assert figures["types"] == len({word for line in lines for word in line}) > 2**16
    assert figures["unseen_good_turing"] == pytest.approx(figures["unseen_held_out"], abs=0.02)
    for part, own in ((figures, lines), (figures["sources"]["1.txt"], lines[1::2])):
        for n in (2, 3, 4):
            counts = Counter(" ".join(line[at : at + n]) for line in own for at in range(13 - n))
            found = part["ngrams"][str(n)]
            assert found["distinct"] == len(counts)
            assert found["repeated"] == sum(count > 1 for count in counts.values())
            assert [counts[ngram] for ngram in found["commonest"]] == sorted(counts.values())[
                :-11:-1
            ]


def test_wide_keys_do_not_overflow():
    numbers = np.array([0, *[2**30, 2**30 - 1, 5, 2**30] * 3, 7], np.int32)
    _, history, keys = wide_ngrams(numbers, np.arange(1, len(numbers)), 4)
    assert sorted(count_keys([keys[-1][history[-1] != 0]])[1]) == [1, 2, 2, 2, 3]


def test_em_finds_the_weights_that_made_the_data():
    np.testing.assert_allclose(fit_weights(np.eye(2).repeat([30, 70], axis=1)), [0.3, 0.7])


def test_the_fitted_weight_beats_the_ends_of_its_sweep(corpus):
    figures = run_json("analyze", corpus)
    sweep = figures["interpolation"]["sweep"]["cross_entropy"]
    assert figures["cross_entropy"] < min(sweep[0], sweep[-1], figures["unigram_entropy"])


@pytest.mark.skipif(not REFERENCE.exists(), reason="the NPFL067 reference texts are not here")
@pytest.mark.parametrize(
    ("name", "counts", "entropy", "cross_entropies", "noise"),
    [
        (
            "TEXTEN1",
            (221_098, 9_607, 972_917, 74, 3_811),
            5.28745,
            (7.7042, 7.4685, 7.7223),
            (5.251, 4.731, 5.307, 5.458),
        ),
        (
            "TEXTCZ1",
            (222_412, 42_826, 1_030_631, 117, 26_315),
            4.74784,
            (10.4895, 10.2208, 10.4862),
            (4.658, 4.006, 4.739, 4.637),
        ),
    ],
)
def test_published_figures(name, counts, entropy, cross_entropies, noise):
    figures = run_json(
        "analyze", REFERENCE / f"{name}.txt", "--stream", "--noise", "--encoding", "iso-8859-2"
    )
    keys = "tokens", "types", "characters", "distinct_characters", "words_seen_once"
    assert tuple(map(figures.get, keys)) == counts
    assert figures["conditional_entropy"] == pytest.approx(entropy, abs=0.0002)
    sweep = figures["interpolation"]["sweep"]["cross_entropy"]
    assert (sweep[0], figures["cross_entropy"], sweep[15]) == pytest.approx(
        cross_entropies, abs=0.005
    )
    means = [
        figures["noise"][kind][at]["mean"] for kind in ("characters", "words") for at in (3, 5)
    ]
    assert means == pytest.approx(noise, abs=0.01)


def test_reports_are_self_contained_and_keep_text_as_text(pruned_model, tmp_path):
    text = write_lines(
        tmp_path / "a.txt", [f"<script>alert(1)</script> {d}" for d in documents(200)]
    )
    report = tmp_path / "report.html"
    printed = run("analyze", text, "--tokenized", "--noise", "--report", report).stdout
    assert "conditional entropy" in printed
    page = report.read_text("utf-8")
    assert page.count("<svg") == 5
    assert "&lt;script&gt;" in page
    assert not any(tag in page for tag in ("<script", "<link", "src=", "http"))
    run("evaluate", text, "--model", pruned_model, "--report", report)
    assert "Commonest misses" in report.read_text("utf-8")
    assert "is not a report" in refusal("analyze", text, "--report", text)


def test_text_with_no_words(tmp_path):
    assert "no words" in refusal("analyze", write_lines(tmp_path / "a.txt", ["1 2 3"]))


def test_many_files_are_all_in_the_json_and_counted_in_the_summary(tmp_path):
    for number in range(11):
        write_lines(tmp_path / f"{number}.txt", documents(5, seed=number))
    assert len(run_json("analyze", tmp_path)["sources"]) == 11
    assert "3 more sources" in run("analyze", tmp_path).stdout
