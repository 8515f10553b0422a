"""The calls that rsconnect makes to shinyapps.io, answered on loopback."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class MockShinyapps(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.fault = None  # "login", "build" or "page"
        self.calls, self.bundles = [], []

    def answer(self, method, path):
        app = {"id": 7, "url": f"{self.address}/nextword/", "mode": "python-shiny"}
        made = [app | {"name": "nextword"}] * self.calls.count("POST /v1/applications/")
        task = {"finished": True, "status": "success", "description": "Done", "error": None}
        if self.fault == "login":
            return 401, {"error": "the token sesame-token has expired"}
        if self.fault == "build":
            task |= {"status": "error", "error": "no room for pyarrow"}
        if path == "/nextword/":
            return 502 if self.fault == "page" else 200, "<title>nextword</title>"
        return 200, {
            "GET /v1/users/me": {"id": 1},
            "GET /v1/applications": {"applications": made, "count": len(made), "total": len(made)},
            "GET /v1/accounts/": {"accounts": [{"id": 2, "name": "someone"}]},
            "POST /v1/applications/": app,
            "GET /v1/applications/7": app,
            "POST /v1/bundles": {
                "id": 3,
                "presigned_url": f"{self.address}/upload",
                "presigned_checksum": "sum",
            },
            "PUT /upload": {},
            "POST /v1/bundles/3/status": {},
            "POST /v1/applications/7/deploy": {"id": 4},
            "GET /v1/tasks/4": task,
            "GET /v1/tasks": {"tasks": [{"id": 5}]},
            "GET /v1/tasks/5/logs": "pip gave up",
        }[f"{method} {path}"]


class _Handler(BaseHTTPRequestHandler):
    def respond(self):
        path = self.path.split("?")[0]
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.calls.append(f"{self.command} {path}")
        if self.command == "PUT":
            self.server.bundles.append(sent)
        status, content = self.server.answer(self.command, path)
        is_text = isinstance(content, str)
        body = (content if is_text else json.dumps(content)).encode()
        self.send_response(status)
        self.send_header("Content-Type", "text/html" if is_text else "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = do_PUT = respond  # noqa: N815

    def log_message(self, *_):
        pass
