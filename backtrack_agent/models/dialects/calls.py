"""Reading and writing `verb(name=value, ...)`. It looks like Python, but is only ever scanned."""

import re
from dataclasses import dataclass

from backtrack_agent.errors import UnreadableReply

_OPENING = re.compile(r"[\s`*]*(?:(?:python|text)\n\s*)?([A-Za-z_]\w*)[(（]\s*")
_NAME = re.compile(r"(\w+)\s*=\s*")
_ENDS = r"(?=\s*(?:[,，]\s*\w+\s*=|,\s*\)|[)）]))"
_VALUE = re.compile(
    rf"""(?P<text>'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|“.*?”|‘.*?’){_ENDS}"""
    # Models often leave a quote inside a string unescaped.
    r"""|(?P<loose>(?P<quote>['"]).*?(?P=quote))(?=\s*(?:[,，]\s*\w+\s*=|[)）][ `.。\r]*(?:</|\n|$)))"""
    r"|(?P<bare>\[[^\]]*\]|[(（][^)）]*[)）]|<point>[^<]*</point>|-?[\w.]+)",
    re.DOTALL,
)
_SEPARATOR = re.compile(r"\s*[,，]?\s*")
_ESCAPE = re.compile(r"""\\([nt\\'"])""")


@dataclass(frozen=True)
class Call:
    verb: str
    values: dict[str, str]


def read_call(text: str, example: str) -> Call:
    """The call that the text starts with. Whatever follows it is ignored."""
    malformed = UnreadableReply(f"No complete action was found. Write one such as {example}")
    if (opening := _OPENING.match(text)) is None:
        raise malformed
    values, at = {}, opening.end()
    while not text.startswith((")", "）"), at):
        name = _NAME.match(text, at)
        if name is None or (value := _VALUE.match(text, name.end())) is None:
            raise malformed
        values[name[1]] = value["bare"] or _ESCAPE.sub(_unescaped, value[0][1:-1])
        separator = _SEPARATOR.match(text, value.end())
        at = separator.end() if separator else value.end()
    return Call(opening[1], values)


def after_marker(reply: str, marker: re.Pattern[str]) -> tuple[str, str]:
    """What comes before the action and what starts with it. With no marker, the reply must be the action alone."""
    found = marker.search(reply)
    return (reply[: found.start()], reply[found.end() :]) if found else ("", reply)


def literal(text: str, quote: str = "'") -> str:
    escaped = text.replace("\\", "\\\\").replace(quote, f"\\{quote}").replace("\n", "\\n")
    return f"{quote}{escaped}{quote}"


def _unescaped(match: re.Match[str]) -> str:
    return {"n": "\n", "t": "\t"}.get(match[1], match[1])
