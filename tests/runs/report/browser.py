"""Headless Chromium over its DevTools pipe, which needs no driver and opens no port."""

import json
import os
import select
import shutil
import subprocess
from contextlib import contextmanager
from itertools import count

FLAGS = (
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
    "--disable-component-update", "--disable-sync", "--remote-debugging-pipe",
)  # fmt: skip


def find_chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None) if os.name == "posix" else None


class Tab:
    def __init__(self, process):
        self._process, self._ids, self._unread, self._session = process, count(1), b"", {}
        self.events = []
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self._session = {"sessionId": self.call("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]}
        for domain in ("Page", "Log", "Runtime", "Network"):
            self.call(f"{domain}.enable")

    def call(self, method, **params):
        number = next(self._ids)
        request = {"id": number, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(request).encode() + b"\0")
        while (message := self._next()).get("id") != number:
            pass
        return message["result"]

    def _next(self):
        while b"\0" not in self._unread:
            ready = select.select([self._process.stdout], [], [], 120)[0]
            chunk = self._process.stdout.read(1 << 20) if ready else b""
            assert chunk, "Chromium stopped answering"
            self._unread += chunk
        line, _, self._unread = self._unread.partition(b"\0")
        self.events.append(json.loads(line))
        return self.events[-1]

    def named(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def open(self, path):
        self.events.clear()
        self.call("Page.navigate", url=path.absolute().as_uri())
        while not self.named("Page.loadEventFired"):
            self._next()

    def value(self, expression):
        return self.call("Runtime.evaluate", expression=expression, returnByValue=True)["result"].get("value")

    def press(self, key):
        self.call("Input.dispatchKeyEvent", type="keyDown", key=key)

    def prefer(self, scheme):
        self.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])


@contextmanager
def open_tab(profile):
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    # Chromium reads from descriptor 3 and writes to 4.
    shell = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh"]
    line = [*shell, find_chromium(), *FLAGS, *as_root, f"--user-data-dir={profile}"]
    with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        try:
            yield Tab(process)
        finally:
            process.terminate()
