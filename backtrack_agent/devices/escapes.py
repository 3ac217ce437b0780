"""Reading a text through the escapes of addresses, HTML and string literals, in any mixture."""

import html
import re
from typing import NamedTuple

# An address inside an address inside a page's source is as deep as apps go.
_DEEPEST = 4
_ESCAPE = re.compile(
    r"(?P<bytes>%[cd][0-9a-f]%[89ab][0-9a-f]|%e[0-9a-f](?:%[89ab][0-9a-f]){2}|%f[0-4](?:%[89ab][0-9a-f]){3})"
    r"|(?P<units>[\\%]ud[89ab][0-9a-f]{2}[\\%]ud[c-f][0-9a-f]{2}|[\\%]u[0-9a-f]{4})"
    r"|(?:%|\\x)(?P<byte>[0-9a-f]{2})"
    r"|\\(?P<sign>[^\w\s])"
    r"|&#?\w{1,31};",
    re.IGNORECASE | re.ASCII,
)


class Unescaped(NamedTuple):
    text: str
    places: list[int]
    """Where each character starts in the text that was given, and then where that text ends."""


def has_escapes(text: str) -> bool:
    return _ESCAPE.search(text) is not None


def unescaped(text: str) -> Unescaped:
    """A plus sign becomes a space, for which it can stand in an address."""
    places = list(range(len(text) + 1))
    for _ in range(_DEEPEST):
        pieces, kept, done = [], [], 0
        for escape in _ESCAPE.finditer(text):
            if len(character := _character(escape)) == 1:
                pieces += [text[done : escape.start()], character]
                kept += places[done : escape.start() + 1]
                done = escape.end()
        text, places = "".join(pieces) + text[done:], kept + places[done:]
    return Unescaped(text.replace("+", " "), places)


def _character(escape: re.Match[str]) -> str:
    if coded := escape["bytes"] or escape["units"]:
        data = bytes.fromhex(re.sub(r"[\\%uU]", "", coded))
        return data.decode("utf-8" if escape["bytes"] else "utf-16-be", "replace")
    return chr(int(escape["byte"], 16)) if escape["byte"] else escape["sign"] or html.unescape(escape[0])
