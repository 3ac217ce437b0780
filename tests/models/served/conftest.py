"""A chat completions server on loopback that plays back answers."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from backtrack_agent.models.served.model import ServedModel


@dataclass
class Answer:
    body: object = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    hangs: bool = False
    cut_off: bool = False


def says(content, finish_reason="stop", logprobs=None, **message):
    choice = {"message": {"content": content, **message}, "finish_reason": finish_reason, "logprobs": logprobs}
    return Answer({"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 7}})


def fails(status, message="", **headers):
    return Answer({"error": {"message": message}}, status, headers)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        listing = Answer({"data": [{"id": name} for name in self.server.names]})
        self.send(listing if self.path == "/v1/models" else fails(404))

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.requests.append(request)
        self.server.keys.append(self.headers["authorization"])
        self.send(self.server.answers.pop(0) if self.path == "/v1/chat/completions" else fails(404, "Not Found"))

    def send(self, answer):
        if answer.hangs:
            self.server.over.wait()
            return
        body = (answer.body if isinstance(answer.body, str) else json.dumps(answer.body)).encode()
        self.send_response(answer.status)
        for name, value in {"content-length": len(body) + answer.cut_off, **answer.headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.answers, server.requests, server.keys, server.names = [], [], [], ["vlm"]
        server.over = threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.over.set()
        server.shutdown()


@pytest.fixture
def served(server):
    """Makes a model whose server gives these answers."""
    made = []

    def make(*answers, name="vlm", url=None, **options):
        server.answers += answers
        made.append(ServedModel(name, url or server.url, pause=0, **options))
        return made[-1]

    yield make
    for model in made:
        model.close()
