"""A prompt as the messages of a chat completions request."""

import base64
import io
from collections import deque
from threading import Lock
from typing import Any

from PIL import Image

from backtrack_agent.models.protocol import Parts, Prompt

_PICTURES_KEPT = 8


class Messages:
    """Encodes a picture once, though every role sends it, and some dialects send it again in later steps."""

    def __init__(self) -> None:
        self._urls: deque[tuple[Image.Image, str]] = deque(maxlen=_PICTURES_KEPT)
        self._lock = Lock()

    def of(self, prompt: Prompt) -> list[dict[str, Any]]:
        return [
            {"role": speaker, "content": self._content(parts) or "" if speaker == "user" else "".join(map(str, parts))}
            for speaker, parts in prompt.turns
        ]

    def _content(self, parts: Parts) -> list[dict[str, Any]]:
        return [
            {"type": "text", "text": part}
            if isinstance(part, str)
            else {"type": "image_url", "image_url": {"url": self._url(part)}}
            for part in parts
            if part != ""
        ]

    def _url(self, picture: Image.Image) -> str:
        """The picture at the size that the prompt builder chose for the dialect."""
        with self._lock:
            if url := next((url for known, url in self._urls if known is picture), None):
                return url
            data = io.BytesIO()
            picture.convert("RGB").save(data, "JPEG", quality=92, subsampling=0)
            url = f"data:image/jpeg;base64,{base64.b64encode(data.getvalue()).decode('ascii')}"
            self._urls.append((picture, url))
            return url
