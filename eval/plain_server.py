"""A chat completions server on loopback that gives one token. It is plain transformers, with none of our model code."""

import base64
import io
import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any

import torch
import transformers
from PIL import Image


class _Handler(BaseHTTPRequestHandler):
    server: Any

    def do_GET(self) -> None:
        self._send({"data": [{"id": self.server.name}]})

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        best = self._first_token(request["messages"]).topk(request.get("top_logprobs", 1))
        listed = [
            {"token": self.server.processor.decode([token]), "logprob": value}
            for value, token in zip(best.values.tolist(), best.indices.tolist(), strict=True)
        ]
        self.server.words.append(listed[0]["token"].strip())
        logprobs = {"content": [{**listed[0], "top_logprobs": listed}]} if request.get("logprobs") else None
        choice = {"message": {"content": listed[0]["token"]}, "finish_reason": "length", "logprobs": logprobs}
        self._send({"choices": [choice]})

    @torch.no_grad()
    def _first_token(self, messages: list[dict[str, Any]]) -> torch.Tensor:
        processor, images = self.server.processor, []
        contents = (message["content"] for message in messages if isinstance(message["content"], list))
        for part in (part for content in contents for part in content):
            if url := part.pop("image_url", None):
                part["type"] = "image"
                images.append(Image.open(io.BytesIO(base64.b64decode(url["url"].partition(",")[2]))))
        text = processor.apply_chat_template(messages, add_generation_prompt=True)
        inputs = processor(text=text, images=images or None, return_tensors="pt")
        return self.server.model(**inputs, logits_to_keep=1).logits[0, -1].float().log_softmax(0)

    def _send(self, body: object) -> None:
        content = json.dumps(body).encode()
        self.send_response(200)
        self.send_header("content-length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments: Any) -> None:
        """Requests are not logged."""


@contextmanager
def serving(folder: Path) -> Iterator[tuple[str, list[str]]]:
    """The server's address, and a list that gets each word that it replies."""
    server: Any
    with HTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.name, server.words = folder.name, []
        server.processor = transformers.AutoProcessor.from_pretrained(folder)
        server.model = transformers.AutoModelForImageTextToText.from_pretrained(folder)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1", server.words
        finally:
            server.shutdown()
