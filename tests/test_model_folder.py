import errno
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from build_model import parquet
from nextword import NextwordError, Predictor
from nextword.folder import ModelFolder
from tests.helpers import checksums, documents, refusal, run, run_json, table, words, write_lines


def names_in(folder):
    return {path.name for path in folder.iterdir()}


@pytest.fixture
def model(pruned_model, tmp_path):
    return shutil.copytree(pruned_model, tmp_path / "model")


@pytest.fixture
def other_text(tmp_path):
    return write_lines(tmp_path / "other.txt", documents(40, seed=5))


def test_the_same_input_gives_the_same_model(corpus, mixed_model, tmp_path):
    run("build", corpus / "second.txt", corpus / "first.txt", "--out", tmp_path, "--min-count", "4")
    assert checksums(tmp_path) == checksums(mixed_model)


def test_pandas_opens_the_tables_and_the_manifest_has_no_paths(mixed_model, corpus):
    assert set(table(mixed_model, "ngrams")["kind"]) == {1, 2, 3, 4}
    assert {path.suffix for path in mixed_model.iterdir()} == {".parquet", ".json"}
    assert corpus.name not in (mixed_model / "manifest.json").read_text()


def test_max_size_is_filled_but_not_passed(pruned_model):
    assert 27_000 < sum(file["bytes"] for file in checksums(pruned_model).values()) <= 30_000


def test_large_tables_are_cut_into_files(build, monkeypatch):
    whole = Predictor.load(build(documents(300)))
    monkeypatch.setattr(parquet, "_ENTRIES_PER_GROUP", 30)
    cut = build(documents(300))
    assert len(ModelFolder(cut).files("ngrams")) > 5
    assert Predictor.load(cut).predict("Anna waters the", 30) == whole.predict(
        "Anna waters the", 30
    )


@pytest.mark.parametrize(
    "lines", [documents(10), ["the same line again and again"] * 1000, ["word"], ["a b c d e f g"]]
)
def test_small_or_repetitive_text_just_works(lines, tmp_path):
    result = run("build", write_lines(tmp_path / "a.txt", lines), "--out", tmp_path / "m")
    assert "too little text to fit" in result.stderr
    assert words(Predictor.load(tmp_path / "m").predict("the"))


def test_an_empty_training_side_trains_on_everything(tmp_path):
    text = write_lines(tmp_path / "a.txt", ["only one line"])
    manifest = run_json("build", text, "--out", tmp_path / "m", "--test-share", "0.999")
    assert manifest["settings"]["test_share"] == 0


def test_force_replaces_only_the_models_own_files(model, other_text):
    assert "--force" in refusal("build", other_text, "--out", model)
    mine = {"notes.txt", "mine.parquet", "ngrams-009-0123abcd.parquet"}
    for name in mine:
        (model / name).write_text("mine")
    run("build", other_text, "--out", model, "--force")
    assert names_in(model) == {"manifest.json", *checksums(model), *mine}


def test_force_spares_another_programs_manifest(tmp_path, other_text):
    (tmp_path / "manifest.json").write_text('{"files": {"other.txt": {}}}')
    assert "not a nextword model" in refusal("build", other_text, "--out", tmp_path, "--force")
    assert other_text.exists()


def test_a_full_disk_leaves_the_old_model(model, other_text, monkeypatch):
    def full(_descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    before = names_in(model), checksums(model)
    monkeypatch.setattr(os, "fsync", full)
    assert "No space left" in refusal("build", other_text, "--out", model, "--force")
    assert (names_in(model), checksums(model)) == before


@pytest.mark.parametrize("renames", [0, 3])
def test_a_killed_build_leaves_the_old_model(model, other_text, renames):
    dies = f"""
import os, pathlib
from nextword_cli.main import main
rename, left = pathlib.Path.replace, [None] * {renames}
pathlib.Path.replace = lambda *a: (left.pop(), rename(*a)) if left else os._exit(9)
main()"""
    before, arguments = checksums(model), ["build", other_text, "--out", model, "--force"]
    assert (
        subprocess.run([sys.executable, "-c", dies, *arguments], capture_output=True).returncode
        == 9
    )
    assert checksums(model) == before
    run(*arguments)
    assert names_in(model) == {"manifest.json", *checksums(model)}


def edit_manifest(model, **changes):
    manifest = json.loads((model / "manifest.json").read_text())
    (model / "manifest.json").write_text(json.dumps(manifest | changes))


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (shutil.rmtree, "no model in"),
        (lambda model: next(model.glob("ngrams*")).unlink(), "is missing"),
        (lambda model: next(model.glob("vocab*")).write_bytes(b"PAR1"), "does not match"),
        (lambda model: (model / "manifest.json").write_text("{"), "damaged"),
        (lambda model: (model / "manifest.json").write_text("[]"), "damaged"),
        (lambda model: edit_manifest(model, tables={}), "damaged"),
        (lambda model: edit_manifest(model, format_version=99), "Upgrade nextword"),
    ],
)
def test_a_bad_model_gives_a_clear_error(model, other_text, harm, message):
    harm(model)
    with pytest.raises(NextwordError, match=message):
        Predictor.load(model)
    assert message in refusal("predict", "hello", "--model", model)
    run("build", other_text, "--out", model, "--force")


def test_export_overwrites_only_arpa(model, other_text, tmp_path):
    assert "not an ARPA file" in refusal("export", other_text, "--model", model)
    for _ in range(2):
        run("export", tmp_path / "m.arpa", "--model", model)


def test_a_model_of_format_1_still_opens_and_answers_as_it_did():
    folder = Path(__file__).parent / "data/format-1"
    expected = json.loads(folder.with_suffix(".json").read_text())
    predictor = Predictor.load(folder)
    for text, suggestions in expected.items():
        assert dict(predictor.predict(text)) == pytest.approx(suggestions, rel=1e-3)
