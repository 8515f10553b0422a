import itertools

import pytest
from hypothesis import settings

from nextword import Predictor
from tests.helpers import documents, run, write_lines

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    write_lines(folder / "first.txt", documents(3000, seed=1))
    write_lines(folder / "second.txt", documents(2000, seed=2))
    return folder


@pytest.fixture(scope="session")
def pruned_model(corpus, tmp_path_factory):
    out = tmp_path_factory.mktemp("pruned")
    run("build", corpus, "--out", out, "--tables-only", "--max-size", "0.03")
    return out


@pytest.fixture(scope="session")
def mixed_model(corpus, tmp_path_factory):
    out = tmp_path_factory.mktemp("mixed")
    run("build", corpus, "--out", out, "--min-count", "4")
    return out


@pytest.fixture(scope="session")
def shipped():
    return Predictor.load()


@pytest.fixture
def build(tmp_path):
    """Build tables from all of some lines or files, and give the model's folder."""
    numbers = itertools.count()

    def build(source, *options, stdin=None):
        out = tmp_path / f"model-{next(numbers)}"
        if isinstance(source, list):
            source = write_lines(out.with_suffix(".txt"), source)
        defaults = "--test-share", "0", "--min-count", "1", "--tables-only"
        run("build", source, "--out", out, *defaults, *options, stdin=stdin)
        return out

    return build
