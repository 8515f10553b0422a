import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright


@contextmanager
def serving(*command):
    """Run a server that prints its address. Gives the address and the process."""
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        try:
            address = next(
                filter(None, (re.search(r"http://[\d.:]+", line) for line in process.stdout))
            )
            yield address[0] + "/", process
        finally:
            process.kill()


def serve(*options):
    return serving(sys.executable, "-m", "nextword_cli", "serve", "--port", "0", *options)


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
