"""A sentence encoder in this process: a transformers model whose token vectors are averaged."""

from collections.abc import Sequence
from threading import Lock

import torch
import transformers

from backtrack_agent.models.local.backbone import quietly, reading
from backtrack_agent.models.local.files import base_folder

_MOST_TOKENS = 128
_BATCH = 64
_MOST_KEPT = 100_000


class LocalEncoder:
    """It runs on the CPU, and encodes each text once. Threads can share it."""

    def __init__(self, source: str) -> None:
        folder = base_folder(source)
        with reading(folder), quietly():
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
            self._model = transformers.AutoModel.from_pretrained(folder, dtype=torch.float32).eval()
            # A model of another kind fails here, and not in the middle of a run.
            self._encoded(["a", "a few words"])
        self._vectors: dict[str, torch.Tensor] = {}
        self._lock = Lock()

    def similarities(self, texts: Sequence[str], others: Sequence[str]) -> list[list[float]]:
        if not texts or not others:
            return [[] for _ in texts]
        with self._lock:
            if len(self._vectors) > _MOST_KEPT:
                self._vectors.clear()
            new = sorted({*texts, *others} - self._vectors.keys(), key=lambda text: (len(text), text))
            for start in range(0, len(new), _BATCH):
                batch = new[start : start + _BATCH]
                self._vectors.update(zip(batch, self._encoded(batch), strict=True))
            rows, columns = (torch.stack([self._vectors[text] for text in side]) for side in (texts, others))
        return (rows @ columns.T).tolist()

    def _encoded(self, texts: list[str]) -> torch.Tensor:
        readable = [text.encode("utf-8", "replace").decode("utf-8") for text in texts]
        tokens = self._tokenizer(readable, padding=True, truncation=True, max_length=_MOST_TOKENS, return_tensors="pt")
        with torch.inference_mode():
            vectors = self._model(**tokens).last_hidden_state * tokens["attention_mask"].unsqueeze(-1)
        return torch.nn.functional.normalize(vectors.sum(dim=1), dim=-1)
