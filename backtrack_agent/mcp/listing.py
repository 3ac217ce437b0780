"""A page as a short list of its controls and texts, each control under the name that `act` takes."""

from collections import Counter
from collections.abc import Iterator

from backtrack_agent.models.dialects.native import FRAME
from backtrack_agent.models.wording import clip, quoted
from backtrack_agent.screen.actions import Action, LongPress, Tap, Target, TypeText, describe, target_of
from backtrack_agent.screen.candidates import candidates, is_control
from backtrack_agent.screen.compare import opaque_areas
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page
from backtrack_agent.screen.wording import readable

_MOST_LINES, _LONGEST_TEXT = 80, 200
_MOST_LINES_IN_FULL, _LONGEST_TEXT_IN_FULL = 1000, 10_000

Offers = dict[Target, list[tuple[Action, str]]]
"""What each control offers, with the ` #2` that tells it from an earlier action with the same words."""


def listing(page: Page, app: str = "", full: bool = False) -> str:
    """`app` names the app in front. Unless it is `full`, long texts and long pages are cut, and it says so."""
    most, longest = (_MOST_LINES_IN_FULL, _LONGEST_TEXT_IN_FULL) if full else (_MOST_LINES, _LONGEST_TEXT)
    lines = [*_lines(page, longest)]
    if len(lines) > most:
        lines[most:] = [f"({len(lines) - most} more lines{'' if full else '; `observe` with `full` lists them'})"]
    return "\n".join((_heading(page, app), *lines, *_notes(page)))


def _heading(page: Page, app: str) -> str:
    states = {"dialog open": page.is_dialog, "keyboard up": page.keyboard, "loading": page.loading}
    where = "Home screen" if page.is_home else f"App {quoted(app or page.package or 'unknown', 80)}"
    return ", ".join((where, *(words for words, holds in states.items() if holds)))


def _notes(page: Page) -> Iterator[str]:
    yield from (f"Note: {clip(note, 200)}" for note in page.notes)
    if page.tree is None or not page.elements or opaque_areas(page):
        yield "Note: the list lacks some of what is on the screen. Ask for the picture, and give points."


def _lines(page: Page, longest: int) -> Iterator[str]:
    offers, last = _offers(page), ""
    for element in page.elements:
        if element.role == "list":
            scrolls = [describe(action) + nth for action, nth in offers.pop(element.target, ())]
            yield from ["list: " + ", ".join(scrolls)] if scrolls else []
        elif is_control(element):
            yield _control(element, offers.get(element.target, []), page)
            yield from _rest_of(element, longest)
        elif (line := _text(element, page, longest)) and line != last:
            yield (last := line)


def _offers(page: Page) -> Offers:
    offers: Offers = {}
    counts: Counter[str] = Counter()
    for action in candidates(page):
        if target := target_of(action):
            # `act` reads a label in any case.
            counts[words := describe(action).casefold()] += 1
            offers.setdefault(target, []).append((action, f" #{counts[words]}" * (counts[words] > 1)))
    return offers


def _control(element: Element, offered: list[tuple[Action, str]], page: Page) -> str:
    name = describe(Tap(0, 0, element.target)).removeprefix("tap ")
    role = "button" if element.role == "text" else element.role
    if not offered:
        return f"{role} {name} {'under the keyboard' if element.node.enabled else 'disabled'}"
    (first, nth), kinds = offered[0], {type(action) for action, _ in offered}
    remarks = ["focused"] * (TypeText in kinds and element.node.focused) + ["or long press"] * (LongPress in kinds)
    if element.role == "slider":
        left, right = (FRAME.from_device(*element.bounds.at(share, 0.5), page.size) for share in (0.01, 0.99))
        remarks += [f"from {left} to {right}"] * (element.bounds.width >= element.bounds.height)
    elif isinstance(first, Tap) and element.name.startswith("unlabelled "):
        remarks.append(f"at {FRAME.from_device(first.x, first.y, page.size)}")
    return ", ".join((f"{role} {name}{nth}", *remarks))


def _rest_of(control: Element, longest: int) -> Iterator[str]:
    """A control's own text, where its name holds only the beginning."""
    text = control.value if control.role == "field" else readable(control.node.text or control.node.description)
    if len(text) > len(shown := control.target.state or control.label) and shown.endswith("…"):
        yield f"  {quoted(text, longest)}"


def _text(element: Element, page: Page, longest: int) -> str:
    """Empty if it has no words, or if the label of the control that it is part of has them."""
    words = element.name if element.role != "image" else readable(element.node.description)
    if not words.strip() or (element.owner is not None and element.label in page.elements[element.owner].label):
        return ""
    value = f" ({quoted(element.value, 40)})" if element.value else ""
    return f"{'  ' * (element.owner is not None)}{element.role} {quoted(words, longest)}{value}"
