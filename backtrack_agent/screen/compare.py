"""Whether two pages are the same state, and what changed."""

from collections.abc import Iterator

from backtrack_agent.screen import pictures
from backtrack_agent.screen.actions import quote
from backtrack_agent.screen.adapters import marks_of
from backtrack_agent.screen.changes import Change, ChangeKind, Diff
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.matching import Matching, match_elements
from backtrack_agent.screen.page import Motion, Page
from backtrack_agent.screen.wording import glyphs_in, readable

_ORDER: tuple[ChangeKind, ...] = (
    "app", "rotation", "toggle", "selection", "input", "scroll", "text",
    "appeared", "disappeared", "enabled", "moved", "pixels", "keyboard", "focus",
)  # fmt: skip
# A view with no children that fills this share of the screen draws things that the tree does not show.
_OPAQUE_SHARE = 0.2
_BAR_SHARE = 0.05


def compare(before: Page, after: Page) -> Diff:
    """Compare two pages, ignoring system bars, window order, and what either page knows to move by itself."""
    if before is after:
        return Diff()
    motion = before.motion | after.motion
    if before.tree is None or after.tree is None:
        return _compare_pictures(before, after, motion)
    if before.windows.content == after.windows.content:
        return Diff((*_page_changes(before, after), *_pixel_changes(before, after, motion)))
    matching = match_elements(before, after)
    changes = [*_page_changes(before, after), *matching.scrolls, *_element_changes(matching)]
    changes = [change for change in changes if not _moves_by_itself(change, motion, before, after)]
    if not changes and matching.moved and not motion.slots:
        old, new = matching.moved[0]
        changes.append(Change("moved", f"{_called(new)} moved", old, new, new.bounds))
    if not changes:
        changes.extend(_pixel_changes(before, after, motion))
    changes.sort(key=lambda change: _ORDER.index(change.kind))
    return Diff(tuple(changes), matching.same_screen)


def find_motion(first: Page, second: Page) -> Motion:
    """What changed in place between two looks at one screen, with no action between them."""
    diff = compare(first, second)
    if not diff.same_screen:
        return Motion()
    ticking = (c.after for c in diff.of_kind("text", "input") if c.after and c.after.role != "field")
    return Motion(frozenset(element.slot for element in ticking), changed_cells(first, second))


def looks_the_same(before: Page, after: Page) -> bool:
    """Whether both pages have screenshots that show something, and those agree, whatever the trees say."""
    if before.thumbnail is None or after.thumbnail is None or pictures.is_black(after.thumbnail):
        return False
    return not changed_cells(before, after, [after.bounds])


def _compare_pictures(before: Page, after: Page, motion: Motion) -> Diff:
    if before.picture is None or after.picture is None:
        return Diff((Change("pixels", "the pages have neither a tree nor a screenshot in common"),), same_screen=False)
    changes = tuple(_pixel_changes(before, after, motion))
    return Diff(changes, all(c.bounds is not None and c.bounds.area < after.bounds.area / 2 for c in changes))


def _page_changes(before: Page, after: Page) -> Iterator[Change]:
    if before.package != after.package:
        yield Change("app", f"the app in front changed from {before.package or 'none'} to {after.package or 'none'}")
    if before.size == after.size[::-1] != after.size:
        yield Change("rotation", "the screen rotated")
    if bool(before.keyboard) != bool(after.keyboard):
        yield Change("keyboard", f"the keyboard {'opened' if after.keyboard else 'closed'}", bounds=after.keyboard)
    # Android hands the focus to a first field, and takes it away, by itself. Only a move between fields is a change.
    old, new = before.focused_field, after.focused_field
    if old and new and old.key != new.key and any(element.key == old.key for element in after.elements):
        yield Change("focus", f"the focus moved to {quote(new.label)}", old, new, new.bounds)


def _element_changes(matching: Matching) -> Iterator[Change]:
    said: set[str] = set()
    for old, new in matching.pairs:
        if old.node == new.node and old.name == new.name:
            continue
        for kind, words in _state_changes(old, new):
            # A row and the switch or text inside it would say the same thing twice.
            if new.owner is None or words not in said:
                said.add(words)
                yield Change(kind, words, old, new, new.bounds)
    for element in _outermost(matching.added, matching.after):
        yield Change("appeared", f"{_called(element)} appeared", None, element, element.bounds)
    for element in _outermost(matching.removed, matching.before):
        yield Change("disappeared", f"{_called(element)} disappeared", element, None)


def _state_changes(old: Element, new: Element) -> Iterator[tuple[ChangeKind, str]]:
    if bool(old.checked) != bool(new.checked) and new.role == "switch":
        yield "toggle", f"{quote(new.name)} turned {new.state}"
    elif (bool(old.checked), old.node.selected) != (bool(new.checked), new.node.selected):
        yield "selection", f"{quote(new.name)} {'was' if new.checked or new.node.selected else 'is no longer'} selected"
    elif old.value != new.value:
        yield "input", f"{quote(new.label)} changed from {quote(old.value)} to {quote(new.value)}"
    elif old.name != new.name:
        yield "text", f"{quote(old.name)} changed to {quote(new.name)}"
    elif new.role != "field" and (was := readable(old.node.description)) != (now := readable(new.node.description)):
        yield "text", f"{quote(was)} changed to {quote(now)}"
    elif new.role != "field" and _glyphs(old) != _glyphs(new):
        yield "text", f"the icon of {_called(new)} changed"
    if old.node.enabled != new.node.enabled:
        yield "enabled", f"{_called(new)} was {'enabled' if new.node.enabled else 'disabled'}"


def _glyphs(element: Element) -> list[str]:
    """Labels leave an icon font's glyphs out, but a heart that fills is a change."""
    return glyphs_in(element.node.text + element.node.description)


def _outermost(elements: list[Element], page: Page) -> list[Element]:
    """Leave out the parts of a control that is itself listed, and put those with words first."""
    listed = {element.key for element in elements}
    whole = (e for e in elements if e.owner is None or page.elements[e.owner].key not in listed)
    return sorted(whole, key=lambda element: element.role in ("image", "list"))


def _called(element: Element) -> str:
    if element.role in ("image", "list", "progress"):
        return f"{element.role} {quote(element.label)}" if element.label else f"an unlabelled {element.role}"
    return quote(element.label)


def _moves_by_itself(change: Change, motion: Motion, before: Page, after: Page) -> bool:
    if change.kind not in ("text", "input") or change.before is None or change.after is None:
        return False
    if change.after.slot in motion.slots or "ticks" in change.after.marks:
        return True
    return change.kind == "text" and _tells_the_time(change.before, before) and _tells_the_time(change.after, after)


def _tells_the_time(element: Element, page: Page) -> bool:
    """A clock that ticks once a minute is too slow to watch, but it agrees with the status bar's."""
    clocks = (n.text for bar in page.windows.bars for n in bar.walk() if n.text and "clock" in marks_of(n))
    return any(element.name.split()[:1] == clock.split()[:1] for clock in clocks)


def _pixel_changes(before: Page, after: Page, motion: Motion) -> Iterator[Change]:
    if cells := changed_cells(before, after) - motion.cells:
        area = Rect.around(cells)
        yield Change("pixels", f"the picture changed around {area.center}", bounds=area)


def changed_cells(before: Page, after: Page, areas: list[Rect] | None = None) -> frozenset[Rect]:
    """Where the pictures differ within `areas`, or else within the parts that the tree does not show."""
    with_tree = after if before.tree is not None else before
    areas, sliders = areas or opaque_areas(with_tree), _sliders_without_value(with_tree)
    if not (areas or sliders) or before.thumbnail is None or after.thumbnail is None:
        return frozenset()
    skipped = [bar.bounds for page in (before, after) for bar in page.windows.bars]
    skipped = skipped or system_bars(after)
    # A caret blinks and a spinner turns.
    skipped += [element.bounds for element in after.elements if element.role in ("field", "progress")]
    return frozenset(
        cell
        for cell in pictures.changed_cells(before.thumbnail, after.thumbnail, after.size)
        if any(area.contains(*cell.center) for area in areas) or any(slider.clip(cell).area for slider in sliders)
        if not any(area.clip(cell).area for area in skipped)
    )


def system_bars(page: Page) -> list[Rect]:
    """Where the tree has its bars, or else where a status bar would be."""
    assumed = page.bounds._replace(bottom=int(page.size[1] * _BAR_SHARE))
    return [bar.bounds for bar in page.windows.bars] or [assumed]


def needs_picture(page: Page) -> bool:
    """Whether the page can change in a way that only its screenshot shows."""
    return bool(opaque_areas(page) or _sliders_without_value(page))


def _sliders_without_value(page: Page) -> list[Rect]:
    """A plain uiautomator dump does not say where a slider's thumb is."""
    return [element.bounds for element in page.elements if element.role == "slider" and not element.value]


def opaque_areas(page: Page) -> list[Rect]:
    """Where only pixels can tell what the page shows: a canvas, an empty WebView, or all of a page with no tree."""
    if all(element.role in ("image", "list") for element in page.elements):
        return [page.bounds]
    least = page.bounds.area * _OPAQUE_SHARE
    large = (e for e in page.elements if not e.node.children and not e.node.text and e.bounds.area >= least)
    return [element.bounds for element in large if _draws_its_own_content(element, page)]


def _draws_its_own_content(element: Element, page: Page) -> bool:
    if "canvas" in element.marks:
        return True
    # A plain view with words on top of it is only their background.
    words = (other for other in page.elements if other.node.text)
    return "plain" in element.marks and not any(element.bounds.clip(w.bounds).area for w in words)
