"""Our small pages on a loopback server, and acting on them by label."""

import os
import threading
import time
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from backtrack_agent.devices.browser.chromium import find_chromium
from backtrack_agent.errors import DeviceError
from backtrack_agent.models.dialects.names import dialect_named
from backtrack_agent.screen.actions import describe, target_of
from backtrack_agent.screen.candidates import candidates

PAGES = Path(__file__).with_name("pages")


def need_chromium():
    try:
        find_chromium()
    except DeviceError:
        if os.environ.get("CI"):
            raise
        pytest.skip("there is no Chromium on PATH")


@contextmanager
def served(folder=PAGES):
    """The server, with its address in `url` and the paths that it was asked for in `asked`."""

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            if self.path.startswith("/redirect?"):
                self.send_response(302)
                self.send_header("Location", self.path.partition("?")[2])
                self.end_headers()
                return
            if self.path == "/slow":
                time.sleep(1.3)
            super().do_GET()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        server.url, server.asked = f"http://127.0.0.1:{server.server_port}", []
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def do(device, *replies):
    """Carry out actions in the native syntax, and give the page that they lead to."""
    page = device.observe()
    for reply in replies:
        device.act(dialect_named("native").read(reply, page).action)
        page = device.observe()
    return page


def offered(page):
    return [describe(action) for action in candidates(page) if target_of(action)]


def texts(page):
    return [element.label for element in page.elements if element.role == "text" and element.owner is None]


def named(page, name):
    return next(element for element in page.elements if element.name == name and element.role != "text")
