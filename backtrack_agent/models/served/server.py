"""Requests to one server: bounded in time, retries and size, with plain messages that never hold the key."""

import os
import re
import time
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from typing import Any, TypeVar
from urllib.parse import urlsplit

import openai
from pydantic import BaseModel, ValidationError

from backtrack_agent.errors import InputError, ModelError
from backtrack_agent.models.served.completions import Completion, ModelList
from backtrack_agent.models.wording import clip

Body = TypeVar("Body", bound=BaseModel)
Request = Callable[[], AbstractContextManager[openai.APIResponse[Any]]]

MAX_RESPONSE_BYTES = 8_000_000
_LONGEST_PAUSE = 30.0
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
# Shorter keys are stand-ins such as "EMPTY", which may well occur in a reply.
_SHORTEST_SECRET = 8
# Some keys, such as Groq's and Hugging Face's, would pass for a variable's name, which is printed and logged.
_LIKE_A_KEY = re.compile(r"\w*?(?=[A-Z0-9]*[a-z])[A-Za-z0-9]{20}\w*")


class Refused(ModelError):
    """The server turned the request down, and would again."""

    def __init__(self, message: str, detail: str) -> None:
        super().__init__(message)
        self.detail = detail
        """The server's own words."""


class _Passing(Exception):
    """A failure that may not happen again."""

    def __init__(self, what: str, fix: str, retry_after: str = "") -> None:
        super().__init__(what)
        self.fix = fix
        self.pause = float(retry_after) if re.fullmatch(r"[0-9]+(\.[0-9]+)?", retry_after) else None


class Server:
    def __init__(self, base_url: str, api_key_env: str, timeout: float, retries: int, pause: float) -> None:
        if not timeout > 0 or retries < 0:
            raise InputError("A server's timeout must be above 0 and its retries at least 0. Change them.")
        is_key = api_key_env not in os.environ and _LIKE_A_KEY.fullmatch(api_key_env)
        if is_key or not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", api_key_env):
            raise InputError("api_key_env is not a variable's name. Put the key in a variable, and give its name.")
        self.url = checked_url(base_url)
        self._key_env, self._key = api_key_env, os.environ.get(api_key_env, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError(f"{api_key_env} holds characters that no API key has. Set it again.")
        self._timeout, self._retries, self._pause = timeout, retries, pause
        # Screenshots go only where the user said: not after a redirect, nor through a proxy to reach this machine.
        http = openai.DefaultHttpxClient(follow_redirects=False, trust_env=urlsplit(self.url).hostname not in _LOOPBACK)
        self._client = openai.OpenAI(
            base_url=self.url, api_key=self._key or "none", timeout=timeout, max_retries=0, http_client=http
        )

    def complete(self, model: str, request: Mapping[str, Any]) -> Completion:
        create = self._client.chat.completions.with_streaming_response.create
        return self._fetch(lambda: create(model=model, **request), Completion, model)

    def models(self) -> list[str]:
        """The names that the server answers to."""
        return [model.id for model in self._fetch(self._client.models.with_streaming_response.list, ModelList).data]

    def close(self) -> None:
        self._client.close()

    def _fetch(self, request: Request, kind: type[Body], model: str | None = None) -> Body:
        tries = 0
        while True:
            try:
                return self._once(request, kind, model)
            except _Passing as failure:
                tries += 1
                if tries > self._retries:
                    raise ModelError(f"{self.url} {failure} (tried {tries} times). {failure.fix}") from None
                pause = self._pause * 2 ** min(tries - 1, 10) if failure.pause is None else failure.pause
                time.sleep(min(pause, _LONGEST_PAUSE))

    def _once(self, request: Request, kind: type[Body], model: str | None) -> Body:
        # The client's errors are not chained: a server may quote the key in its message.
        try:
            with request() as response:
                return kind.model_validate_json(self._hidden(self._body(response)))
        except openai.APITimeoutError:
            raise self._timed_out() from None
        except openai.APIConnectionError:
            raise _Passing("cannot be reached", "Start the server, or check --base-url.") from None
        except openai.APIStatusError as error:
            raise self._failure(error, model) from None
        except ValidationError:
            raise _Passing("did not answer as an OpenAI API does", "Check --base-url: most end in /v1.") from None

    def _body(self, response: openai.APIResponse[Any]) -> str:
        body, deadline = bytearray(), time.monotonic() + self._timeout
        try:
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > MAX_RESPONSE_BYTES or time.monotonic() > deadline:
                    break
        except Exception:  # The client passes on the errors of whichever HTTP library it uses.
            raise _Passing("broke off its reply", "Check the server's log and the network.") from None
        if len(body) > MAX_RESPONSE_BYTES:
            raise ModelError(f"{self.url} sent a reply over the limit of {MAX_RESPONSE_BYTES:,} bytes. Check the URL.")
        if time.monotonic() > deadline:
            raise self._timed_out()
        return body.decode("utf-8", "replace")

    def _timed_out(self) -> _Passing:
        return _Passing(f"did not answer within {self._timeout:g} s", "Check the server, or raise the timeout.")

    def _failure(self, error: openai.APIStatusError, model: str | None) -> Exception:
        status, body = error.status_code, error.body
        words = body.get("message") or body.get("detail") or body if isinstance(body, dict) else body
        detail = self._hidden(str(words or ""))
        answered = f"answered {status}" + (f": {clip(detail, 200).rstrip('.')}" if detail else "")
        if status in (408, 429) or status >= 500:
            fix = "Check your quota, or try later." if status == 429 else "Check the server's log."
            return _Passing(answered, fix, error.response.headers.get("retry-after", ""))
        # Google answers a wrong key with 400.
        if status in (401, 403) or (status == 400 and "api key" in detail.lower()):
            # Its words are left out, since some servers quote a part of the key.
            what = (
                f"refused the key in {self._key_env}" if self._key else f"needs a key, and {self._key_env} is not set"
            )
            return Refused(f"{self.url} {what} ({status}). Set it to a key for this server and model.", detail)
        if status == 404 and model is not None and (served := self._served()) and model not in served:
            names = clip(", ".join(served), 300)
            return Refused(f"{self.url} has no model {model!r}. Set --model to one of: {names}.", detail)
        if status == 404 or status < 400:
            return Refused(f"{self.url} {answered}. Check --model, and --base-url: most end in /v1.", detail)
        return Refused(f"{self.url} {answered}. Check --model, and that it takes pictures and this much text.", detail)

    def _served(self) -> list[str]:
        try:
            return [
                model.id for model in self._once(self._client.models.with_streaming_response.list, ModelList, None).data
            ]
        except (ModelError, _Passing):
            return []

    def _hidden(self, text: str) -> str:
        return text.replace(self._key, "[key]") if len(self._key) >= _SHORTEST_SECRET else text


def checked_url(base_url: str) -> str:
    """The address of an API. A bad one is not quoted, since it may hold a password."""
    example = "Give one such as http://localhost:8000/v1."
    url = base_url.strip().rstrip("/").removesuffix("/chat/completions")
    try:
        parts = urlsplit(url)
        is_whole = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
        (parts.hostname or "").encode("idna")
    except ValueError:
        is_whole = False
    if not is_whole or not url.isprintable() or " " in url:
        raise InputError(f"The base URL is not an http or https address. {example}")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise InputError(f"The base URL holds a login or a query; a key belongs in the environment. {example}")
    return url
