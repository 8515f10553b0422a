"""However a build is divided, in memory, on disk or over a cluster, its tables are the same."""

import os
import platform
import signal
import subprocess
import sys
import time
from collections import Counter
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from build_model.corpus import reader
from build_model.corpus.shards import Corpus, KeptShard, Shard
from build_model.ngrams import partitions
from build_model.work import cluster
from build_model.work.store import Store
from build_model.work.workspace import Workspace
from nextword_cli.options import Size
from tests.helpers import checksums, documents, refusal, run, write_lines

NEXTWORD = [sys.executable, "-m", "nextword_cli"]


def left_in(folder):
    return [path.name for path in folder.iterdir()]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture
def work(tmp_path):
    folder = tmp_path / "work"
    folder.mkdir()
    return folder


@pytest.fixture
def small_steps(monkeypatch):
    """A small corpus is cut into many shards, rounds, partitions and slices, like a huge one."""
    monkeypatch.setattr(reader, "_BLOCK_BYTES", 1 << 15)
    monkeypatch.setattr(Workspace, "step_size", lambda _, bytes_each, *__: 300_000 // bytes_each)


FIELD = st.sampled_from([0, 0, 0, 1, 2, 2**16 - 1])
KEY = st.tuples(FIELD, FIELD, FIELD, FIELD).map(lambda fields: np.array(fields, "<u2").view("<u8"))


@given(st.lists(st.lists(KEY, max_size=80), min_size=1, max_size=5), st.integers(1, 30))
def test_partitions_count_every_key_once(key_lists, size):
    arrays = [np.array(keys, np.uint64).ravel() for keys in key_lists]
    with (
        TemporaryDirectory() as folder,
        patch.object(partitions, "_STRIDE", 2),
        patch.object(Workspace, "step_size", lambda *_: size),
    ):
        workspace = Workspace(store=Store(Path(folder), room=0))
        shards = [KeptShard.of(Shard(a, np.zeros(1), np.zeros(1)), workspace.store) for a in arrays]
        parts = partitions.map_partitions(Corpus([], shards, workspace), lambda s: s.tokens, list)
    counted = [pair for part in parts for tally in part for pair in zip(*tally, strict=True)]
    assert counted == sorted(Counter(np.concatenate(arrays)).items())
    first_fields = [{key >> 48 for keys, _ in part for key in keys.tolist()} for part in parts]
    assert sum(map(len, first_fields)) == len(set().union(*first_fields))


@pytest.mark.parametrize(
    ("in_memory", "options"),
    [
        ("pruned_model", ["--tables-only", "--max-size", "0.03"]),
        ("mixed_model", ["--min-count", "4"]),
    ],
)
def test_spilling_changes_nothing(in_memory, options, corpus, request, work, monkeypatch):
    expected = checksums(request.getfixturevalue(in_memory))
    request.getfixturevalue("small_steps")
    places, place = [], Store._place
    monkeypatch.setattr(Store, "_place", lambda *given: places.append(place(*given)) or places[-1])
    run("build", corpus, "--out", work / "model", "--memory", "1MB", *options)
    assert checksums(work / "model") == expected
    assert len(places) > 100
    assert all(path.parent.parent == work for path in places)
    assert left_in(work) == ["model"]


def test_exact_tables_spill_too(build, request):
    whole = build(documents(800), "--exact")
    request.getfixturevalue("small_steps")
    assert checksums(build(documents(800), "--exact", "--memory", "1MB")) == checksums(whole)


def test_a_failed_build_leaves_nothing(corpus, work, tmp_path, small_steps):
    (tmp_path / "cut.txt.gz").write_bytes(b"\x1f\x8b\x08\x00")
    arguments = corpus, tmp_path / "cut.txt.gz", "--memory", "1MB", "--out", work / "model"
    assert "cut.txt.gz cannot be read" in refusal("build", *arguments)
    assert not left_in(work)


@contextmanager
def build_that_has_spilled(work, *options):
    """It has read some text from its standard input, and waits for the end."""
    command = [*NEXTWORD, "build", "-", "--tables-only", "--work", work, *options]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdin.write("".join(f"{line}\n" for line in documents(1000) * 100).encode())
        wait_until(lambda: any(work.glob("*/*")))
        yield process


@pytest.fixture(params=[signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def ending(request):
    """A signal that a child will heed, even if the tests run under nohup or in the background."""
    inherited = signal.signal(request.param, signal.default_int_handler)
    yield request.param
    signal.signal(request.param, inherited)


def test_an_interrupted_build_leaves_nothing(ending, work):
    with build_that_has_spilled(work, "--memory", "1MB", "--out", work / "model") as process:
        process.send_signal(ending)
        _, said = process.communicate(timeout=60)
    assert process.returncode == 1
    assert b"Traceback" not in said
    assert not left_in(work)


def test_the_next_build_clears_up_after_a_killed_one_only(build, work):
    with build_that_has_spilled(work, "--memory", "1MB", "--out", work / "model") as process:
        elsewhere = work / f".nextword-work-not-{platform.node()}-{process.pid}.x"
        elsewhere.mkdir()
        build(["a b c"], "--work", work)
        assert len(left_in(work)) == 2
        process.kill()
    build(["a b c"], "--work", work)
    assert left_in(work) == [elsewhere.name]


@pytest.mark.parametrize(
    ("text", "size"), [("4GB", 4 * 10**9), ("4g", 4 * 10**9), ("1.5 GiB", 3 << 29), ("80M", 8e7)]
)
def test_sizes(text, size):
    assert Size().convert(text, None, None) == size


@pytest.mark.parametrize("text", ["4", "0GB", "-1GB", "lots", "4,5GB"])
def test_what_is_no_size(text, corpus):
    assert "such as 4GB" in refusal("build", corpus, "--memory", text)


@contextmanager
def loopback_cluster(workers):
    """A scheduler's address and its worker processes, which nothing restarts."""
    from distributed import LocalCluster

    def start_worker():
        command = [sys.executable, "-m", "dask", "worker", local.scheduler_address, "--no-nanny"]
        options = ["--nthreads", "1", "--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0"]
        process = stack.enter_context(subprocess.Popen(command + options))
        stack.callback(process.kill)
        return process

    with ExitStack() as stack:
        local = LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0")
        stack.enter_context(local)
        processes = [start_worker() for _ in range(workers)]
        wait_until(lambda: len(local.scheduler.workers) == workers)
        yield local.scheduler_address, processes


def test_a_cluster_that_loses_a_worker(corpus, mixed_model, work, small_steps, monkeypatch):
    count = partitions.map_partitions
    died = work.parent / "died"

    def count_and_die_once(corpus, keys_in, step):
        def dying(slices):
            result = step(slices)
            try:
                with died.open("x") as file:
                    file.write(str(os.getpid()))
            except FileExistsError:
                return result
            return os.kill(os.getpid(), signal.SIGKILL)

        return count(corpus, keys_in, dying)

    monkeypatch.setattr("build_model.ngrams.estimate.map_partitions", count_and_die_once)
    with loopback_cluster(workers=2) as (address, workers):
        options = "--min-count", "4", "--scheduler", address, "--work", work
        run("build", corpus, "--out", work / "model", *options)
        assert [w.pid for w in workers if w.poll() is not None] == [int(died.read_text())]
    assert checksums(work / "model") == checksums(mixed_model)
    assert left_in(work) == ["model"]


def test_clusters_that_cannot_be_used(work, monkeypatch):
    monkeypatch.setattr(cluster, "_PATIENCE", 1)
    arguments = ["build", write_lines(work.parent / "a.txt", ["a b"]), "--out", work / "model"]
    with loopback_cluster(workers=0) as (address, _):
        arguments += ["--scheduler", address]
        assert "needs --work" in refusal(*arguments)
        assert "has no workers" in refusal(*arguments, "--work", work)
    assert "No Dask scheduler answers" in refusal(*arguments, "--work", work)
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert 'pip install ".[dask]"' in refusal(*arguments, "--work", work)
    assert not left_in(work)
