"""What a dialect is, and the reading that all of them share."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from backtrack_agent.errors import UnreadableReply
from backtrack_agent.models.dialects.frames import CoordinateFrame, Size
from backtrack_agent.models.wording import clip
from backtrack_agent.screen.actions import Action, Tap, describe
from backtrack_agent.screen.candidates import aim
from backtrack_agent.screen.page import Page

MAX_REPLY_CHARS = 100_000
ACTION_MARK = r"(?:\bAction|动作)\** ?[:：]"
_THOUGHT_CHARS = 2000
_REASONING_OPENS = re.compile(r"\s*<think(?:ing)?>")
_REASONING_CLOSES = re.compile(r"</think(?:ing)?>")
_INSIDE_ARGUMENT = re.compile(r"""(?:": ?"|="|type ")[^"\n]*\Z|='[^'\n]*\Z""")
_CLOSING_TAG = re.compile(r"</\w+>|```")
# GLM models put these around their final answer, or around a part of it.
_BOX_TOKEN = re.compile(r"<\|(?:begin|end)_of_box\|>")
_AFTER_CALL = re.compile(r"(?:\s|[`*.]|</(?:tool_call|answer|action)>){1,40}\Z")


@dataclass(frozen=True)
class Reading:
    action: Action
    thought: str = ""
    sensitive: bool = False


@dataclass(frozen=True)
class Dialect:
    name: str
    frame: CoordinateFrame
    instructions: Callable[[Size], str]
    """The system prompt, for a screen of this size."""
    parse: Callable[[str, Page], Reading]
    """Reads a reply from which the reasoning has been taken."""
    write: Callable[[Action, Page], str]
    """An action as the model would write it. `ValueError` if the dialect has no single call for it."""
    max_tokens: int = 1024

    def read(self, reply: str, page: Page) -> Reading:
        """The action in a reply, in device pixels and with its target. Raises `UnreadableReply` with the reason."""
        reasoning, answer = split_reasoning(reply)
        if not answer:
            if not self._ends_in_its_only_call(reasoning, page) or not _REASONING_CLOSES.search(reply):
                raise UnreadableReply("The reply was empty." if not reasoning else "The reply held reasoning only.")
            reasoning, answer = "", reasoning
        reading = self.parse(answer, page)
        action = reading.action
        # A tap on the keyboard is meant for a key, not for the control that lies under it.
        if not (isinstance(action, Tap) and page.keyboard and page.keyboard.contains(action.x, action.y)):
            action = aim(action, page)
        return replace(reading, action=action, thought=clip(f"{reasoning} {reading.thought}", _THOUGHT_CHARS))

    def _ends_in_its_only_call(self, reasoning: str, page: Page) -> bool:
        """A server can file a whole reply under reasoning. A call that was only considered has more after it."""
        core = _AFTER_CALL.sub("", reasoning)
        return self._is_readable(core, page) and not self._is_readable(core.rstrip("}")[:-1], page)

    def _is_readable(self, text: str, page: Page) -> bool:
        with suppress(UnreadableReply):
            self.parse(text, page)
            return True
        return False


def no_call_for(action: Action) -> ValueError:
    return ValueError(f"This dialect has no single call for: {describe(action)}")


def split_reasoning(reply: str) -> tuple[str, str]:
    """A reply's reasoning and the rest. The opening tag may be missing: some chat templates supply it."""
    if len(reply) > MAX_REPLY_CHARS:
        raise UnreadableReply(f"The reply was over the limit of {MAX_REPLY_CHARS:,} characters.")
    reply = _BOX_TOKEN.sub("", reply)
    opens = _REASONING_OPENS.match(reply)
    text = reply[opens.end() :] if opens else reply
    closes = _REASONING_CLOSES.search(text)
    if closes is None:
        return (text.strip(), "") if opens else ("", text.strip())
    before, after = text[: closes.start()].strip(), text[closes.end() :].strip()
    if opens:
        return before, after
    if _INSIDE_ARGUMENT.search(before[-500:]):
        return "", text.strip()
    # With no opening tag and nothing after it, a closing tag is only a stray one.
    return (before, after) if _CLOSING_TAG.sub("", after).strip() else ("", before)
