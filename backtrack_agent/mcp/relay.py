"""Between a request and its call: progress, the guard's questions for the person, cancelling, and the reply."""

import asyncio
import base64
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

from mcp import MCPError, types
from mcp.server.mcpserver import Context
from pydantic import ValidationError

from backtrack_agent.mcp.turns import Call, Reply, Turns
from backtrack_agent.models.wording import clip, inert, quoted
from backtrack_agent.recovery.guard import ApprovalRequest
from backtrack_agent.terminal_text import printable

Result = types.CallToolResult | types.InputRequiredResult

# From this version of the protocol on, a server asks by returning its question, and the client calls again.
_ASKS_BY_RETURNING = "2026-07-28"
# Nothing then says that a client has dropped the question, and the other calls are waiting for their turn.
_SECONDS_TO_ANSWER, _SECONDS_ONCE_OTHERS_WAIT = 600.0, 15.0
# Some clients accept a form that has no field without showing it.
_FORM = {
    "type": "object",
    "properties": {"allow": {"type": "boolean", "title": "Allow it", "default": False}},
    "required": ["allow"],
}
_WITHDRAWN = "Error: That question was no longer open, so the answer changed nothing. Look with `observe`."


@dataclass(frozen=True)
class _OpenQuestion:
    call: Call
    token: str


class Relay:
    def __init__(self, turns: Turns) -> None:
        self._turns = turns
        self._open: _OpenQuestion | None = None

    async def take(self, context: Context, words: str, work: Callable[[], Reply]) -> Result:
        """Do a tool's `work` in its turn. `words` are the tool and its arguments."""
        if context.request_state is None:
            self._turns.add(call := Call(words, work))
            self._withdraw_after(_SECONDS_ONCE_OTHERS_WAIT)
        elif self._open and self._open.token == context.request_state:
            call, self._open = self._open.call, None
            call.answers.put(_is_yes((context.input_responses or {}).get("approval")))
        else:
            return _result(Reply(_WITHDRAWN, failed=True))
        try:
            return await self._follow(context, call)
        except BaseException:
            call.cancel()
            raise

    async def _follow(self, context: Context, call: Call) -> Result:
        actions = count(1)
        while not isinstance(news := await call.news.get(), Reply):
            if isinstance(news, str):
                await context.report_progress(next(actions), message=clip(news, 200))
            elif not _can_ask(context):
                call.answers.put(None)
            elif (context.protocol_version or "") < _ASKS_BY_RETURNING:
                call.answers.put(await _ask(context, _question(news)))
            else:
                self._open = _OpenQuestion(call, secrets.token_hex())
                self._withdraw_after(_SECONDS_TO_ANSWER)
                form = types.ElicitRequestFormParams(message=_question(news), requested_schema=_FORM)
                requests: types.InputRequests = {"approval": types.ElicitRequest(params=form)}
                return types.InputRequiredResult(input_requests=requests, request_state=self._open.token)
        return _result(news)

    def _withdraw_after(self, seconds: float) -> None:
        def withdraw() -> None:
            if question and self._open is question:
                self._open = None
                question.call.cancel()

        if question := self._open:
            asyncio.get_running_loop().call_later(seconds, withdraw)


def _can_ask(context: Context) -> bool:
    modes = context.client_capabilities.elicitation if context.client_capabilities else None
    # A client that names no mode has forms.
    return modes is not None and (modes.form is not None or modes.url is None)


async def _ask(context: Context, question: str) -> bool | None:
    try:
        return _is_yes(await context.session.elicit_form(question, _FORM, context.request_id))
    except (MCPError, ValidationError):
        return None


def _question(request: ApprovalRequest) -> str:
    page = f" on the page {quoted(request.page.title, 60)}" if request.page.title else ""
    return printable(
        f"The agent wants to {clip(str(request), 2000)}. This is in {request.page.package or 'an app'}{page}."
    )


def _is_yes(answer: object) -> bool | None:
    if not isinstance(answer, types.ElicitResult):
        return None
    return answer.action == "accept" and (answer.content or {}).get("allow") is True


def _result(reply: Reply) -> types.CallToolResult:
    content: list[types.ContentBlock] = [types.TextContent(text=inert(reply.text))]
    if reply.jpeg:
        content.append(types.ImageContent(data=base64.b64encode(reply.jpeg).decode("ascii"), mime_type="image/jpeg"))
    return types.CallToolResult(content=content, is_error=reply.failed)
