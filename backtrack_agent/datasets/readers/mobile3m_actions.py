"""Mobile3M's action strings: as the crawl stores them, and as MobileVLM writes them."""

import re
from dataclasses import replace

from backtrack_agent.datasets.readers import views
from backtrack_agent.errors import InputError
from backtrack_agent.screen.actions import Action, DeviceAction, Direction, Finish, Key, Swipe, Tap, Target, TypeText
from backtrack_agent.screen.candidates import aim, swipe
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.page import Page
from backtrack_agent.screen.tree import Node

_ON_ELEMENT = re.compile(r"""(click|input)\(\s*<(\w+)((?:"[^"]*"|[^">])*)>(.*?)</\2>\s*(?:,(.*))?\)""", re.DOTALL)
_ATTRIBUTE = re.compile(r'(\w+)\s*=\s*"([^"]*)"')
_STROKE = re.compile(r"scroll\(\W*(\d+),\s*(\d+)\W+(\d+),\s*(\d+)\W*\)")
_WRITTEN = re.compile(
    r"(click|input|scroll)\((.*?)(?:<box>)?\[(\d+),\s*(\d+)\]\[(\d+),\s*(\d+)\](?:</box>)?\s*(?:,(.*))?\)", re.DOTALL
)
_FINGERS: dict[str, Direction] = {"up": "up", "down": "down", "left": "left", "right": "right"}
_WORDS: dict[str, Action] = {"complete": Finish(), "finish": Finish(), "back": Key("back")}


def stored_action(text: str, page: Page) -> tuple[DeviceAction, Target | None]:
    """A stored action on a page, and the view that it names. Clicks have no bounds: the page supplies them."""
    text = text.strip()
    if stroke := _STROKE.fullmatch(text):
        x1, y1, x2, y2 = map(int, stroke.groups())
        aimed = aim(Swipe(x1, y1, x2, y2), page)
        assert isinstance(aimed, Swipe)
        # The stroke is half as long as its list, about the list's centre.
        lists = (e for e in page.elements if e.node.scrollable and _was_made_for(aimed, e.node.bounds))
        return replace(aimed, target=next((e.target for e in lists), aimed.target)), None
    found = _ON_ELEMENT.fullmatch(text)
    if found is None:
        raise InputError(f"{text[:80]!r} is not click(<element>), input(<element>, 'text') or scroll(([x, y], [x, y]))")
    verb, _, attributes, content, typed = found.groups()
    lineage = _view(page, dict(_ATTRIBUTE.findall(attributes)), content)
    if lineage is None:
        raise InputError(f"the element of {text[:120]!r} is not on its page")
    return views.touch(page, lineage, "tap" if verb == "click" else "type", _unquoted(typed))


def _was_made_for(stroke: Swipe, area: Rect) -> bool:
    usual = swipe(area, stroke.finger)
    return max(abs(usual.x1 - stroke.x1), abs(usual.y1 - stroke.y1), abs(usual.x2 - stroke.x2)) <= 2


def _view(page: Page, attributes: dict[str, str], content: str) -> views.Lineage | None:
    """The crawler touched the first view with the given id, class, description and text."""
    # One branch of its converter writes `descript  ion`.
    description = attributes.get("description", attributes.get("ion", ""))
    wanted = tuple(map(_squeezed, (attributes.get("id", ""), attributes.get("class", ""), description, content)))

    def shown(view: Node) -> tuple[str, ...]:
        return tuple(map(_squeezed, (view.resource_id, view.class_name, view.description, view.text)))

    def fits(view: Node) -> bool:
        return all(one in ("", other) for one, other in zip(wanted, shown(view), strict=True))

    def misfit(lineage: views.Lineage) -> tuple[bool, bool]:
        return "[{},{}][{},{}]".format(*lineage[0].bounds) != attributes.get("bounds"), shown(lineage[0]) != wanted

    return min(views.lineages(page, fits), key=misfit, default=None)


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _unquoted(text: str | None) -> str:
    text = (text or "").strip()
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text


def written_action(text: str) -> Action:
    """A prediction such as `click(<ref>Live</ref><box>[200,1132][240,1160]</box>)`. Raises `ValueError`."""
    text = text.strip()
    if word := _WORDS.get(text.lower().removesuffix("()")):
        return word
    found = _WRITTEN.fullmatch(text)
    if found is None:
        raise ValueError(f"{text[:60]!r} is not click(…), input(…), scroll(…), back or complete")
    verb, name, *corners, rest = found.groups()
    box = Rect(*map(int, corners))
    label = name.strip().removesuffix(",").removeprefix("<ref>").removesuffix("</ref>")
    if verb == "click":
        return Tap(*box.center, Target(label, "button", box))
    if verb == "input":
        return TypeText(_unquoted(rest), box.center, Target(label, "field", box))
    if (finger := _FINGERS.get(_unquoted(rest))) is None:
        raise ValueError("a scroll ends with up, down, left or right")
    return replace(swipe(box, finger), target=Target("", "list", box))
