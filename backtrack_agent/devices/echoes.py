"""Finding a secret again on a screen, however the app has formatted it, cut it short or spread it out."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

_SHORTEST_RUN = 4
_WIDEST_GAP = 3
_FEWEST_WORDS = 3
_SEPARATORS = frozenset(" -().+/")
_ELISIONS = ("…", "..", "•", "*")
_BOXES = (re.compile(r"\w\s*[,:，：]\s*(\w)\s*$"), re.compile(r"^\s*(\w)\s*[,，]\s*\w"))
_NUMBERED = re.compile(r"\s*(?:\d{1,2}[.):\s]\s*)?(.+)", re.DOTALL)


class Echo(NamedTuple):
    start: int
    end: int
    name: str
    whole: bool


def echoes_in(text: str, name: str, value: str, typed: bool) -> Iterator[Echo]:
    # A very short value is also a piece of many innocent words and numbers.
    is_short = len(value) < _SHORTEST_RUN
    for found in re.finditer(re.escape(value.strip()), text):
        if not is_short or _stands_apart(text, *found.span()):
            yield Echo(*found.span(), name, whole=True)

    wanted, _ = _letters(value)
    symbols = {sign for sign in value if not sign.isalnum()}
    for start, end, run in _runs(text, wanted):
        if is_short and not _stands_apart(text, start, end):
            continue
        if run == wanted and symbols <= _SEPARATORS:
            opens_bracket = text[start - 1 : start] == "(" and ")" in text[start:end]
            yield Echo(start - opens_bracket, end, name, whole=True)
        elif _width(run) >= _SHORTEST_RUN and (typed or _is_telling(run, wanted, text[:start], text[end:])):
            while start and text[start - 1] in symbols - _SEPARATORS:
                start -= 1
            while end < len(text) and text[end] in symbols - _SEPARATORS:
                end += 1
            yield Echo(start, end, name, whole=False)


def echoes_across(texts: Sequence[str], name: str, value: str) -> Iterator[tuple[int, Echo]]:
    """The pieces of a value that several texts show between them, each with the index of its text."""
    shown = [at for at, text in enumerate(texts) if _letters(text)[0]]
    views = [texts[at] for at in shown]
    if len(views) > 1:
        for view, start, end in (*_spelt_out(views, value), *_word_by_word(views, value), *_box_by_box(views, value)):
            yield shown[view], Echo(start, end, name, whole=False)


def _spelt_out(views: list[str], value: str) -> Iterator[tuple[int, int, int]]:
    """Where views in a row spell the value, or as much of it as has been typed."""
    wanted, joined = _letters(value)[0], "\n".join(views)
    starts = [0, *accumulate(len(view) + 1 for view in views)]
    for start, end, run in _runs(joined, wanted):
        first, last = bisect_right(starts, start) - 1, bisect_right(starts, end - 1) - 1
        fills_them = run == _letters("".join(views[first : last + 1]))[0]
        is_echo = (run == wanted and _stands_apart(joined, start, end)) or (fills_them and wanted.startswith(run))
        if first < last and is_echo and not _counts_on(views, first, last):
            for view in range(first, last + 1):
                yield view, max(0, start - starts[view]), min(len(views[view]), end - starts[view])


def _counts_on(views: list[str], first: int, last: int) -> bool:
    """Whether the views are part of a longer count, as the keys of a keypad and the days of a month are."""
    longer = (views[max(0, first - 1) : last + 1], views[first : last + 2])
    counts = (
        some for some in longer if len(some) > last + 1 - first and all(v.isdecimal() and len(v) < 3 for v in some)
    )
    return any(all((int(b) - int(a)) % 10 == 1 for a, b in pairwise(some)) for some in counts)


def _word_by_word(views: list[str], value: str) -> list[tuple[int, int, int]]:
    """The views that each hold one word of the value. A recovery phrase is shown numbered, and then shuffled."""
    words = {word for part in re.split(r"[\s-]+", value) if _width(word := _letters(part)[0]) > 1}
    numbered = ((at, found) for at, view in enumerate(views) if (found := _NUMBERED.match(view)))
    holding = [(at, found) for at, found in numbered if _letters(found[1])[0] in words]
    seen = {_letters(found[1])[0] for _, found in holding}
    is_enough = len(seen) >= max(2, min(len(words), _FEWEST_WORDS))
    return [(at, *found.span(1)) for at, found in holding] if is_enough else []


def _box_by_box(views: list[str], value: str) -> Iterator[tuple[int, int, int]]:
    """Where views in a row each name a box and give its character, as "Digit 2, 8" and "8, digit 2 of 4" do."""
    wanted = _letters(value)[0]
    for pattern in _BOXES if len(wanted) >= _SHORTEST_RUN else ():
        found = [pattern.search(view) for view in views]
        spelt = "".join(_letters(box[1])[0][:1] or " " if box else " " for box in found)
        for run in re.finditer(re.escape(wanted), spelt):
            yield from ((at, *box.span(1)) for at in range(*run.span()) if (box := found[at]))


def _stands_apart(text: str, start: int, end: int) -> bool:
    """Whether a span is no piece of a longer word or number. Chinese has no spaces to tell that by."""

    def joins(pair: str) -> bool:
        is_word = len(pair) == 2 and pair.isalnum() and _width(pair) == 2
        return is_word and not (pair[0].islower() and pair[1].isupper())

    return not (start and joins(text[start - 1 : start + 1])) and not joins(text[end - 1 : end + 1])


def _is_telling(run: str, wanted: str, before: str, after: str) -> bool:
    """Masking the label "Password" because the secret is "password123" would give away more than it hides."""
    cut_short = before.rstrip().endswith(_ELISIONS) or after.lstrip().startswith(_ELISIONS)
    return cut_short or not run.isalpha() or run == wanted or len(run) >= max(_SHORTEST_RUN, len(wanted) - 1)


def _runs(text: str, wanted: str) -> Iterator[tuple[int, int, str]]:
    """Where the text spells all or several letters of `wanted` in a row, whatever the signs between them."""
    letters, places = _letters(text)
    for first in range(len(letters)):
        last = first
        while last < len(letters) and letters[first : last + 1] in wanted:
            if last > first and places[last] - places[last - 1] > _WIDEST_GAP + 1:
                break
            last += 1
        if (run := letters[first:last]) and (run == wanted or _width(run) >= _SHORTEST_RUN):
            yield places[first], places[last - 1] + 1, run


def _width(letters: str) -> int:
    """A Chinese, Japanese or Korean character tells about as much as two letters."""
    return len(letters) if letters.isascii() else sum(1 + (unicodedata.east_asian_width(c) == "W") for c in letters)


def _letters(text: str) -> tuple[str, list[int]]:
    """A text's letters and digits in their plainest form, and where each came from. "ß" gives two."""
    found = [(letter, at) for at, sign in enumerate(text) for letter in _plainest(sign)]
    return "".join(letter for letter, _ in found), [at for _, at in found]


@lru_cache(maxsize=4096)
def _plainest(sign: str) -> str:
    if sign.isdecimal():
        return str(int(sign))
    # By way of upper case, in which the dotless i of Turkish is any other.
    parts = unicodedata.normalize("NFKD", sign).upper().casefold() if sign.isalnum() else ""
    return unicodedata.normalize("NFC", "".join(filter(str.isalnum, parts)))
