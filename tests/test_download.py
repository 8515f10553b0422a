import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.helpers import refusal, run

with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
    archive.writestr("final/en_US/en_US.blogs.txt", "some words\n" * 100)
ZIP = buffer.getvalue()


class Host(BaseHTTPRequestHandler):
    def do_GET(self):
        body = b"<html>Log in</html>" if self.path == "/page" else ZIP
        self.send_response(404 if self.path == "/missing" else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:-99] if self.path == "/cut" else body)


@pytest.fixture(scope="module")
def host():
    with HTTPServer(("127.0.0.1", 0), Host) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_download_then_build(host, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("download", "--url", f"{host}/whole")
    assert (tmp_path / "data/raw/Coursera-SwiftKey.zip").read_bytes() == ZIP
    assert "already there" in run("download", "--url", f"{host}/missing").stderr
    assert "en_US.blogs.txt: 100 documents" in run("build").stdout


@pytest.mark.parametrize(
    ("path", "cause"), [("cut", "cut off"), ("page", "not a zip"), ("missing", "Not Found")]
)
def test_a_failed_download_leaves_nothing(host, tmp_path, path, cause):
    assert cause in refusal("download", "--url", f"{host}/{path}", "--out", tmp_path)
    assert not list(tmp_path.iterdir())
