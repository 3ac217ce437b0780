"""Picking out what a person can read from a view's texts and its id."""

import re
from functools import lru_cache

# Icon fonts draw with private-use characters, which say nothing as text. The rest are invisible.
_GLYPHS = re.compile("[\\ue000-\\uf8ff\\U000f0000-\\U0010ffff\\u200b\\u200e\\u200f\\ufeff\\ufffc]")
# A toolkit that joins the texts of a view's parts puts a separator beside a glyph.
_GLYPHS_AND_SEPARATOR = re.compile(
    rf"^(?:\s*{_GLYPHS.pattern}[\ufe0e\ufe0f]?\s*[,，;|]?)+|(?:[,，;|]\s?|\s)?{_GLYPHS.pattern}[\ufe0e\ufe0f]?"
)
_WORD_BREAK = re.compile(r"[_\-.]+|(?<=[a-z])(?=[A-Z])|(?<=[a-z])(?=\d)")
# The parts of an id that name the widget and not its purpose.
_WIDGET_WORDS = re.compile(
    r"\b(edit ?text|text ?view|image ?(view|button)|(recycler|list|grid|scroll) ?view|floating action button|seek ?bar"
    r"|btn|button|fab|et|tv|iv|rv|ll|img|ic|src|view|layout|holder|container|wrapper|nested|recycler)\b"
)
# What shrinkers, decompilers and web frameworks leave in place of a name: a notice, a number or a hash.
_PLACEHOLDER = re.compile(r"obfuscated|name[ _]removed|apktool_dummy|0x[\da-f]{4}|\d[a-z]{1,4}\d+[a-z]", re.IGNORECASE)
# A shrinker counts through every name of up to three characters, so only the usual ones of these are believed.
_SHORT_WORDS = frozenset({
    "ad", "add", "age", "all", "am", "app", "bar", "bcc", "bio", "box", "buy", "cam", "cc", "cut", "cvv", "day", "del",
    "dot", "end", "faq", "fav", "gps", "key", "log", "map", "max", "mic", "min", "msg", "new", "no", "off", "ok", "on",
    "otp", "pay", "pdf", "pin", "pm", "pwd", "qr", "qty", "run", "sms", "tab", "tag", "tip", "to", "top", "up", "url",
    "vip", "vpn", "web", "yes", "zip",
})  # fmt: skip


def readable(text: str) -> str:
    """A text without its icon glyphs."""
    if text.isascii() or not _GLYPHS.search(text):
        return text
    return _GLYPHS.sub("", _GLYPHS_AND_SEPARATOR.sub(_gap, text)).strip()


def _gap(found: re.Match[str]) -> str:
    """A glyph between two words still parts them."""
    following = found.string[found.end() : found.end() + 1]
    return " " if following.isalnum() and not _GLYPHS.fullmatch(found[0]) else ""


def glyphs_in(text: str) -> list[str]:
    return [] if text.isascii() else _GLYPHS.findall(text)


@lru_cache(maxsize=4096)
def words_of_id(resource_id: str) -> str:
    """The words of an id that say what the view is for, in lower case. Empty if it is obfuscated."""
    name = resource_id.rpartition("/")[2]
    if _PLACEHOLDER.search(name):
        return ""
    words = _WIDGET_WORDS.sub("", _WORD_BREAK.sub(" ", name).lower()).split()
    return " ".join(words) if any(_is_word(word, len(name) > 4) for word in words) else ""


def _is_word(word: str, in_long_id: bool) -> bool:
    if word in _SHORT_WORDS or not word.isascii():
        return True
    letters = sum(map(str.isalpha, word))
    return letters >= (3 if in_long_id else 4) and any(vowel in word for vowel in "aeiouy")
