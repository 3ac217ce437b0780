"""A served model that `backtrack export` wrote. Its folder tells how to prompt it and how to read its verdicts."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from PIL import Image

from backtrack_agent.errors import InputError, ModelError
from backtrack_agent.models.blend import probability
from backtrack_agent.models.local.manifest import read_manifest
from backtrack_agent.models.protocol import Parts, Prompt
from backtrack_agent.models.served.completions import Completion, Logprobs, Token
from backtrack_agent.models.served.model import ServedModel
from backtrack_agent.models.wording import clip
from backtrack_agent.textfiles import expanded

# The most that vLLM gives by default.
_TOP_LOGPROBS = 20
_SURE = 0.95


class ExportedModel(ServedModel):
    """The folder needs only its manifest. The server must list the model under the folder's name, or a path to it."""

    def __init__(self, folder: str, base_url: str, *, dialect: str | None = None, **options: Any) -> None:
        manifest = read_manifest(expanded(folder))
        assert manifest.export is not None
        super().__init__(folder, base_url, dialect=dialect or manifest.dialect, **options)
        self.name = self._listed_name(folder)
        self._export, self._calibration = manifest.export, manifest.calibration
        self.ranks, self.prompt_version, self.outcome = bool(manifest.ranks), manifest.prompt_version, manifest.outcome
        self.threshold, self.blend = manifest.calibration.threshold, manifest.calibration.blend
        self._has_warned = False

    def rank(self, prompt: Prompt, choices: Sequence[str]) -> list[float]:
        raise ModelError(f"{self.name} ranks, which a server cannot do. Serve it as the judger, or omit --base-url.")

    def score(self, prompt: Prompt) -> float:
        """The calibrated probability, from how far the first token's log-probability of Yes is above that of No."""
        if prompt.wants != "verdict" or "judger" not in self._export.roles:
            return super().score(prompt)
        completion = self._complete(prompt, 1, logprobs=True)
        tokens = (completion.choices[0].logprobs or Logprobs()).content
        if not tokens or not tokens[0].top_logprobs:
            return self._from_word(completion.text.strip())
        return probability(self._logit(tokens[0]) * self._calibration.scale + self._calibration.bias)

    def _logit(self, token: Token) -> float:
        listed = [(o.token.strip(" Ġ▁"), o.logprob) for o in token.top_logprobs or () if o.logprob is not None]
        words = self._export.yes, self._export.no
        if not any(text in words for text, _ in listed):
            raise self._says_neither()
        # A word that is not listed is at most as likely as the last that is.
        least = min(value for _, value in listed)
        yes, no = (max((value for text, value in listed if text == word), default=least) for word in words)
        return yes - no

    def _from_word(self, word: str) -> float:
        if word not in (self._export.yes, self._export.no):
            raise self._says_neither()
        if not self._has_warned:
            self._has_warned = True
            lost = "so the judger's word is its verdict, and its calibration and threshold are not used"
            print(f"The server of {self.name} gives no log-probabilities, {lost}.", file=sys.stderr)
        return max(_SURE, self.threshold) if word == self._export.yes else min(1 - _SURE, self.threshold / 2)

    def _says_neither(self) -> ModelError:
        return ModelError(
            f"{self.name} gives neither {self._export.yes} nor {self._export.no} as a verdict. Check that the server "
            "has the exported weights. If so, train the judger a little further and export it again."
        )

    def _listed_name(self, folder: str) -> str:
        listed, wanted = self._server.models(), expanded(folder).resolve().name
        if folder in listed:
            return folder
        if found := [name for name in listed if PurePosixPath(name).name == wanted]:
            return found[0]
        names = clip(", ".join(listed), 300) or "none"
        raise InputError(f"{self._server.url} lists no model {wanted} ({names}). Serve the export under that name.")

    def _complete(self, prompt: Prompt, max_tokens: int, logprobs: bool) -> Completion:
        earlier = tuple(turn._replace(parts=self._squared(turn.parts)) for turn in prompt.earlier)
        squared = replace(prompt, parts=self._squared(prompt.parts), earlier=earlier)
        return super()._complete(squared, max_tokens, logprobs)

    def _squared(self, parts: Parts) -> Parts:
        """A server would first shrink a tall picture to fit the tile, and lose half of its width."""
        if (side := self._export.square) is None:
            return parts
        size, method = (side, side), Image.Resampling.LANCZOS
        return tuple(part if isinstance(part, str) else part.resize(size, method, reducing_gap=2.0) for part in parts)

    def _request(self, messages: list[dict[str, Any]], max_tokens: int, logprobs: bool) -> dict[str, Any]:
        request = super()._request(messages, max_tokens, logprobs)
        return request | {"top_logprobs": _TOP_LOGPROBS} if "top_logprobs" in request else request
