"""Finding a `mobile_use` call in a reply: as JSON, as near-JSON, or as the tagged parameters of Qwen3.5."""

import json
import re
from collections.abc import Mapping

from backtrack_agent.errors import UnreadableReply

_QUOTE = "[\"'“”‘’]"
_START = re.compile(rf"\{{\s*{_QUOTE}?(?:name|arguments|action){_QUOTE}?\s*[:：]|<function=")
_TAGGED = re.compile(r"<function=([^>]*)>(.*?)(?:</function>|(?<=</parameter>)\s*</tool_call>)", re.DOTALL)
_PARAMETER = re.compile(r"<parameter=(\w+)>(?:\r?\n)?(.*?)(?:\r?\n)?</parameter>", re.DOTALL)
_KEYS = r"name|arguments|action|text|time|duration|button|status|direction|(?:start_|end_)?coordinate2?"
_NEXT = rf"[,，]\s*{_QUOTE}?(?:{_KEYS}){_QUOTE}?\s*[:：]"
_END = r"""[,，]?\s*\}(?:\s*\})?(?=\s*(?:</|```|\Z)|[ \t\r]*\n)"""
# A string ends at the quote before the next key or the call's end, so the quotes inside it need no escapes.
_FIELD = re.compile(
    rf"""[\s{{,，]*{_QUOTE}?(?P<key>\w+){_QUOTE}?\s*[:：]\s*(?:(?=\{{)"""
    # An answer may hold JSON with keys such as "name", so it runs to the call's end.
    rf"""|(?P<outer>["'])(?P<json>[\[{{].*?[\]}}])(?P=outer)(?=\s*{_END})"""
    # A key of the model's own invention can end only a string with no stray quote in it.
    rf"""|(?P<tidy>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|“[^“”]*”)(?=\s*[,，]\s*{_QUOTE}\w+{_QUOTE}\s*[:：])"""
    rf"""|(?:(?P<quote>["'])|[“”‘])(?P<text>(?:[^\\]|\\.)*?)(?(quote)(?P=quote)|[“”’])(?=\s*(?:{_NEXT}|{_END}))"""
    r"""|(?P<bare>\[[^\]]*\]|[(（][^)）]*[)）]|-?[\d.]+|[Tt]rue|[Ff]alse)|(?P<nothing>None|null))""",
    re.DOTALL,
)
_CLOSES = re.compile(rf"\s*{_END}")
_ESCAPE = re.compile(r"""(?:\\u[0-9a-fA-F]{4})+|\\[nt\\"'/]""")


class _Decimal(float):
    """It prints as it was written, since an amount of 12.50 is not typed as 12.5."""

    def __init__(self, written: str) -> None:
        self._written = written

    def __str__(self) -> str:
        return self._written


def read_tool_call(reply: str) -> tuple[str, Mapping[str, object]]:
    """What comes before the first call, and the call's arguments."""
    start = _START.search(reply, max(reply.find("<tool_call>"), 0))
    if start is None:
        raise UnreadableReply('No tool call was found. Give one JSON object with "name" and "arguments".')
    text = reply[start.start() :]
    name, values = _tagged(text) if text.startswith("<") else _json(text)
    if name != "mobile_use" or not isinstance(values, dict):
        raise UnreadableReply('The call must have the name "mobile_use" and an object as its arguments.')
    return reply[: start.start()], values


def _tagged(text: str) -> tuple[object, object]:
    if (call := _TAGGED.match(text)) is None:
        raise UnreadableReply("The tool call is not complete.")
    return call[1], {name: value if name == "text" else value.strip() for name, value in _PARAMETER.findall(call[2])}


def _json(text: str) -> tuple[object, object]:
    try:
        call = json.JSONDecoder(strict=False, parse_float=_Decimal).raw_decode(text)[0]
        values = call.get("arguments", call.get("parameters", call))
        return call.get("name", "mobile_use"), json.loads(values) if isinstance(values, str) else values
    except (ValueError, RecursionError):
        fields = _near_json(text)
        return fields.get("name", "mobile_use"), fields


def _near_json(text: str) -> dict[str, str]:
    """The fields of a call with single, unescaped or missing quotes. One that is cut off is refused, never closed."""
    fields: dict[str, str] = {}
    at = 0
    while not _CLOSES.match(text, at):
        field = _FIELD.match(text, at)
        if field is None or field["key"] in fields:
            raise UnreadableReply("The tool call is not valid JSON.")
        string = field["json"] or field["text"] or (field["tidy"] or "")[1:-1]
        if not field["nothing"]:
            fields[field["key"]] = field["bare"] or _ESCAPE.sub(_unescaped, string)
        at = field.end()
    return fields


def _unescaped(escape: re.Match[str]) -> str:
    return "'" if escape[0] == "\\'" else str(json.loads(f'"{escape[0]}"'))
