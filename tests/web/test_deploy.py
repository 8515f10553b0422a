"""The real rsconnect client, only ever against a loopback mock."""

import base64
import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
import threading
from pathlib import Path

import pytest
from playwright.sync_api import expect

import nextword
from build_model.deployment import budget
from build_model.deployment.accounts import find_account
from build_model.deployment.local_server import serving
from build_model.deployment.publish import rsconnect_command
from tests.helpers import checksums, refusal, run
from tests.web.conftest import UNDER_SUB_PATH
from tests.web.mock_shinyapps import MockShinyapps

SECRET = base64.b64encode(b"open sesame").decode()
PYTHON = () if sys.version_info < (3, 13) else ("--python-version", "3.12")


@pytest.fixture
def host(tmp_path, monkeypatch):
    pytest.importorskip("rsconnect", reason="the deploy extra is not installed")
    for name in list(os.environ):
        if name.startswith(("CONNECT_", "SHINYAPPS_", "RSCLOUD_", "XDG_")) or name.lower().endswith(
            "_proxy"
        ):
            monkeypatch.delenv(name)
    with MockShinyapps() as mock:
        threading.Thread(target=mock.serve_forever, daemon=True).start()
        for name, value in {
            "HOME": str(tmp_path),
            "APPDATA": str(tmp_path),
            "BROWSER": "true",
            "RSCONNECT_DISABLE_VERSION_CHECK": "1",
            "CONNECT_SERVER": mock.address,
            "SHINYAPPS_ACCOUNT": "someone",
            "SHINYAPPS_TOKEN": "sesame-token",
            "SHINYAPPS_SECRET": SECRET,
        }.items():
            monkeypatch.setenv(name, value)
        yield mock
        mock.shutdown()


@pytest.fixture
def deploy(pruned_model):
    return "deploy", "--model", pruned_model, *PYTHON


def unpack(bundle, folder):
    with tarfile.open(fileobj=io.BytesIO(bundle)) as archive:
        archive.extractall(folder, filter="data")
    return files_in(folder)


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def save_accounts(*accounts):
    from rsconnect.metadata import config_dirname

    folder = Path(config_dirname())
    folder.mkdir(parents=True)
    (folder / "servers.json").write_text(
        json.dumps({account["name"]: account for account in accounts})
    )


def test_a_second_deploy_updates_the_same_app(host, deploy, tmp_path):
    first = run(*deploy)
    assert f"Published at {host.address}/nextword/" in first.stdout
    assert "200 with the nextword page" in first.stdout
    run(*deploy)
    assert host.calls.count("POST /v1/applications/") == 1
    assert host.calls.count("POST /v1/applications/7/deploy") == 2
    kept = "".join(path.read_text() for path in tmp_path.rglob("*") if path.is_file())
    assert not any(secret in kept + first.output for secret in (SECRET, "sesame-token"))
    assert unpack(host.bundles[0], tmp_path / "a") == unpack(host.bundles[1], tmp_path / "b")
    assert "environment" not in json.loads((tmp_path / "a/manifest.json").read_text())


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("login", "the token [secret] has expired"),
        ("build", "no room for pyarrow"),
        ("page", "502"),
    ],
)
def test_a_failure_gives_the_hosts_reason_and_a_retry_works(host, deploy, fault, reason):
    host.fault = fault
    assert reason in refusal(*deploy)
    host.fault = None
    run(*deploy)
    assert host.calls.count("POST /v1/applications/") == 1


def test_a_saved_account_is_used(host, deploy, monkeypatch):
    for name in ("ACCOUNT", "TOKEN", "SECRET"):
        monkeypatch.delenv(f"SHINYAPPS_{name}")
    assert "rsconnect add --name shinyapps --account" in refusal(*deploy)
    assert "rsconnect add --name cloud --connect-cloud" in refusal(*deploy, "--connect-cloud")
    assert not host.calls
    save_accounts(
        {
            "name": "mine",
            "url": host.address,
            "account_name": "someone",
            "token": "t",
            "secret": SECRET,
        }
    )
    assert "Published" in run(*deploy).stdout


def test_the_command_line_for_connect_cloud(host, monkeypatch):
    # Its addresses are fixed inside the client, so this path stops short of running it.
    save_accounts({"name": "cloud", "url": host.address, "connect_cloud_account_name": "team"})
    assert find_account(None, connect_cloud=True).arguments == ["--name", "cloud"]
    monkeypatch.setenv("CONNECT_CLOUD_ACCOUNT", "team")
    command = rsconnect_command(Path("app"), find_account(None, connect_cloud=True), "words", [])
    assert command[3:] == [
        "deploy",
        "shiny",
        "app",
        "--connect-cloud",
        "--title",
        "words",
        "--no-verify",
    ]


def test_nothing_is_uploaded_over_budget(host, deploy, monkeypatch):
    assert "--python-version 3.12" in refusal(*deploy, "--python-version", "3.14")
    monkeypatch.setattr(budget, "_MEMORY_MB", 10)
    assert "the limit is 10 MB. Build the model again" in refusal(*deploy)
    assert not host.calls


def test_a_dry_run_needs_no_rsconnect_and_lets_nothing_stray_in(
    pruned_model, tmp_path, monkeypatch
):
    package = Path(nextword.__file__).parent
    copy = shutil.copytree(package, tmp_path / "source/nextword")
    model = shutil.copytree(pruned_model, tmp_path / "source/model")
    for stray in (
        copy / "keys.py",
        copy / ".env",
        copy / "web/static/notes.js",
        model / "corpus.txt",
    ):
        stray.write_text("private")
    monkeypatch.setattr(nextword, "__file__", str(copy / "__init__.py"))
    monkeypatch.setitem(sys.modules, "rsconnect", None)
    arguments = "deploy", "--model", model, *PYTHON
    assert '".[deploy]"' in refusal(*arguments)
    assert "limit 1000 MB" in run(*arguments, "--dry-run", "--out", tmp_path / "out").stdout
    assert files_in(tmp_path / "out") == {
        *("app.py", "requirements.txt", "model/manifest.json"),
        *(f"model/{name}" for name in checksums(model)),
        *(f"nextword/{name}" for name in files_in(package) if "__pycache__" not in name),
    }
    pins = dict(
        line.split("==") for line in (tmp_path / "out/requirements.txt").read_text().split()
    )
    assert {"shiny", "numpy", "pyarrow"} <= pins.keys()
    assert not {"pandas", "torch", "chardet"} & pins.keys()
    assert "not empty" in refusal(*arguments, "--dry-run", "--out", tmp_path / "out")


def test_rsconnect_takes_a_dry_runs_folder_as_it_is(host, deploy, tmp_path):
    run(*deploy, "--dry-run", "--out", tmp_path / "out")
    staged = files_in(tmp_path / "out")
    command = sys.executable, "-m", "rsconnect.main", "deploy", "shiny", tmp_path / "out"
    subprocess.run(command, check=True, capture_output=True)
    assert unpack(host.bundles[0], tmp_path / "sent") == staged | {"manifest.json"}


@pytest.mark.installs
def test_the_uploaded_bundle_runs_from_its_own_requirements(host, clean_python, visit, tmp_path):
    run("deploy", *PYTHON)
    unpack(host.bundles[0], tmp_path / "app")
    python = clean_python("-r", tmp_path / "app/requirements.txt")
    with serving(python, "-c", UNDER_SUB_PATH, folder=tmp_path / "app") as (address, _):
        page = visit(f"{address}apps/mine/")
        page.keyboard.type("I live in New")
        expect(page.locator("#next .word").first).to_have_text("York")
