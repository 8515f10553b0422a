import os
import shutil
import subprocess
import sys
import venv

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.common import NEXTWORD
from build_model.deployment.local_server import serving

UNDER_SUB_PATH = """
import uvicorn, app
from starlette.applications import Starlette
from starlette.routing import Mount
uvicorn.run(Starlette(routes=[Mount("/apps/mine", app.app)]), port=0, access_log=False)"""
USUAL_ENVIRONMENT = dict(os.environ)  # pip needs its own settings, which some tests hide


def serve(*options):
    return serving(*NEXTWORD, "serve", "--port", "0", *options)


@pytest.fixture(scope="session")
def address():
    with serve() as (address, _):
        yield address


@pytest.fixture(scope="session")
def browser():
    names = os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        stop = pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip
        stop("Chromium is not on PATH, and CHROMIUM does not name it")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser):
    """Open an address as a new visitor. A script error fails the test."""
    visitors, errors = [], []

    def visit(address, **options):
        visitors.append(browser.new_context(**options))
        page = visitors[-1].new_page()
        page.on("pageerror", errors.append)
        page.on("dialog", errors.append)
        page.goto(address)
        expect(page.locator("#next .choice:visible")).to_have_count(5, timeout=20_000)
        return page

    yield visit
    for visitor in visitors:
        visitor.close()
    assert not errors


@pytest.fixture
def page(visit, address):
    return visit(address)


@pytest.fixture
def clean_python(tmp_path):
    """Make a new environment with only what `pip install` is given. Gives its interpreter."""

    def install(*arguments):
        venv.create(tmp_path / "clean", symlinks=True)
        python = tmp_path / "clean/bin/python"
        pip = sys.executable, "-m", "pip", "--python", python, "install", "--quiet", "--no-compile"
        subprocess.run([*pip, *arguments], check=True, env=USUAL_ENVIRONMENT)
        return python

    return install
