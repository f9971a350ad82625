"""Serve the marking screen to this machine alone, at an address that holds a secret."""

import json
import secrets
from functools import cache
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from ...errors import RegselError
from ...typeset.fonts import maths_style
from .marking import Marking
from .pages import TEMPLATES, render

LARGEST_REQUEST = 200_000
#: Whatever an answer holds, the page runs only its own script, and loads nothing from elsewhere.
POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'self' 'unsafe-inline'; "
    "font-src data:; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
#: Latin and Greek letters, mathematical signs, and the alphabets of formulas.
FORMULA_CHARACTERS = (range(0x20, 0x400), range(0x2000, 0x2B00), range(0x1D400, 0x1D800))


@cache
def _maths_style() -> str:
    return maths_style("<math" + "".join(chr(c) for codes in FORMULA_CHARACTERS for c in codes))


class MarkingServer(ThreadingHTTPServer):
    """Listens on `port` of the loopback address, or on any free one for 0."""

    def __init__(self, marking: Marking, port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.marking = marking
        self.secret = secrets.token_urlsafe(24)
        self.url = f"http://127.0.0.1:{self.server_port}/{self.secret}/"


class _Handler(BaseHTTPRequestHandler):
    server: MarkingServer

    def do_GET(self) -> None:
        match self._name():
            case "":
                self._send(render("marking.html"), "text/html")
            case "marking.js":
                self._send((TEMPLATES / "marking.js").read_text("utf-8"), "text/javascript")
            case "maths.css":
                self._send(_maths_style(), "text/css")
            case _:
                self.send_error(HTTPStatus.NOT_FOUND, "Use the address that the command printed")

    def do_POST(self) -> None:
        marking = self.server.marking
        actions = {"show": marking.show, "save": marking.save, "figures": marking.figures}
        action, length = actions.get(self._name() or ""), self.headers.get("Content-Length", "")
        if action is None or not length.isdecimal() or int(length) > LARGEST_REQUEST:
            self.send_error(HTTPStatus.BAD_REQUEST)
            return
        try:
            reply = action(json.loads(self.rfile.read(int(length))))
        except (RegselError, OSError) as error:
            reply = {"error": str(error)}
        self._send(json.dumps(reply), "application/json")

    def _name(self) -> str | None:
        """What follows the secret in the address, or None if the secret is wrong."""
        secret, slash, name = self.path[1:].partition("/")
        is_right = secrets.compare_digest(secret.encode(), self.server.secret.encode())
        return name if is_right and slash else None

    def _send(self, text: str, kind: str) -> None:
        content = text.encode()
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Content-Security-Policy", POLICY)
        self.send_header("Referrer-Policy", "no-referrer")
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, format: str, *args: object) -> None:
        """Requests are not logged: each holds the secret."""
