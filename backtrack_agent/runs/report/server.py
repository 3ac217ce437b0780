"""Serving the report of a run while it goes on: on loopback, at an address that cannot be guessed."""

import json
import secrets
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer
from urllib.parse import parse_qsl

from backtrack_agent.errors import BacktrackError
from backtrack_agent.runs.log import EVENTS, read_events
from backtrack_agent.runs.prompts import PROMPTS
from backtrack_agent.runs.report.writer import ChangeFinder, ReportRenderer

_HOST = "127.0.0.1"
_POLL_SECONDS = 0.25
_LONGEST_WAIT = 20.0
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class ReportServer(ThreadingTCPServer):
    """Serves from its creation until `close`. It reads only the run's folder, where secrets are already masked."""

    daemon_threads = True

    def __init__(self, run_dir: Path, find_changes: ChangeFinder) -> None:
        super().__init__((_HOST, 0), _Handler)
        self.hosts = tuple(f"{name}:{self.server_address[1]}" for name in (_HOST, "localhost"))
        self.prefix = f"/{secrets.token_urlsafe(16)}/"
        self.url = f"http://{self.hosts[0]}{self.prefix}"
        self.up_to_date: dict[str, bool] = {}
        """For each open page, whether it has been sent the end."""
        self._run_dir, self._renderer = run_dir, ReportRenderer(run_dir, find_changes, live=True)
        self._rendering, self._farewell = threading.Lock(), ""
        threading.Thread(target=self.serve_forever, args=(_POLL_SECONDS,), daemon=True).start()

    def page(self, shots_held: int = 0) -> str:
        _wait_until(lambda: self._size(EVENTS) > 0, _LONGEST_WAIT)
        with self._rendering:
            return self._renderer.render(read_events(self._run_dir), shots_held)

    def update(self, version: str, shots_held: int) -> dict[str, str]:
        """Waits for something newer than `version`. A timer in the page would be slowed in a hidden tab."""
        time.sleep(_POLL_SECONDS)
        is_new = _wait_until(lambda: bool(self._farewell) or self._version() != version, _LONGEST_WAIT)
        # In this order, so that no page is told that it has more than it does.
        farewell, version = self._farewell, self._version() if is_new else version
        return {"farewell": farewell, "version": version, "html": self.page(shots_held) if is_new else ""}

    def close(self, farewell: str, patience: float, expects_page: Callable[[], bool] = lambda: False) -> None:
        """Give the open pages, and one that is about to open, `patience` seconds to take the end, and stop."""
        self._farewell = farewell
        try:
            _wait_until(lambda: all([*self.up_to_date.values()] or [not expects_page()]), patience)
        finally:
            self.shutdown()
            self.server_close()

    def _version(self) -> str:
        return f"{self._size(EVENTS)}-{self._size(PROMPTS)}-{sum(1 for _ in self._run_dir.glob('pages/*.jpg'))}"

    def _size(self, name: str) -> int:
        path = self._run_dir / name
        return path.stat().st_size if path.exists() else 0


class _Handler(BaseHTTPRequestHandler):
    server: ReportServer
    timeout = _LONGEST_WAIT

    def handle(self) -> None:
        # A tab that is closed hangs up.
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        server, (path, _, query) = self.server, self.path.partition("?")
        # A site that has pointed its own name at this machine still sends that name.
        if self.headers.get("Host") not in server.hosts:
            return self.send_error(HTTPStatus.FORBIDDEN, "Use the address that the run printed")
        asked = dict(parse_qsl(query))
        try:
            if path == server.prefix:
                self._send("text/html", server.page())
            elif path == f"{server.prefix}updates" and asked.get("shots", "").isdecimal():
                server.up_to_date[page := asked.get("page", "")] = False
                update = server.update(asked.get("version", ""), int(asked["shots"]))
                self._send("application/json", json.dumps(update))
                server.up_to_date[page] = bool(update["farewell"])
            else:
                self.send_error(HTTPStatus.NOT_FOUND, "Use the address that the run printed")
        except BacktrackError as error:
            self.send_error(HTTPStatus.SERVICE_UNAVAILABLE, explain=str(error))
        return None

    def log_message(self, format: str, *args: object) -> None:
        """The terminal is the run's."""

    def _send(self, kind: str, text: str) -> None:
        body = text.encode("utf-8")
        self.send_response(HTTPStatus.OK)
        for name, value in {**_HEADERS, "Content-Type": f"{kind}; charset=utf-8", "Content-Length": len(body)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)


def _wait_until(holds: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not (held := holds()) and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)
    return held
