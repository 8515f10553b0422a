"""The project outside its checkout."""

import subprocess
import sys
from pathlib import Path

import pytest

from build_model.deployment.local_server import ask, serving

PROJECT = Path(__file__).parents[2]


@pytest.mark.installs
def test_a_wheel_serves_and_stages_the_shipped_model(clean_python, tmp_path):
    make_wheel = (
        sys.executable,
        "-m",
        "pip",
        "wheel",
        "--quiet",
        "--no-deps",
        "-w",
        tmp_path,
        PROJECT,
    )
    subprocess.run(make_wheel, check=True)
    command = clean_python(*tmp_path.glob("*.whl")).with_name("nextword")
    with serving(command, "serve", "--port", 0, folder=tmp_path) as (address, _):
        assert ask(address, "I live in New")[0] == "York"
    dry_run = command, "deploy", "--dry-run", "--out", "bundle", "--python-version", "3.12"
    subprocess.run(dry_run, cwd=tmp_path, check=True, capture_output=True)
    assert (tmp_path / "bundle/app.py").read_text() == (PROJECT / "app.py").read_text()
