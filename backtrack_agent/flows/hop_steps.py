"""The step that a recorded action becomes."""

from collections.abc import Sequence
from itertools import takewhile

from backtrack_agent.flows.flow import FlowStep
from backtrack_agent.flows.gestures import action_for, in_percent
from backtrack_agent.flows.kept_path import Hop
from backtrack_agent.flows.naming import fuller_names, naming
from backtrack_agent.flows.outcomes import is_durable
from backtrack_agent.models.dialects.arguments import OPPOSITE
from backtrack_agent.recovery.finding import find
from backtrack_agent.recovery.places import same_place
from backtrack_agent.recovery.signs import is_wheel
from backtrack_agent.screen.actions import (
    Key,
    LongPress,
    OpenApp,
    Swipe,
    Tap,
    TypeText,
    Wait,
    point_of,
)
from backtrack_agent.screen.candidates import control_at, scrolls_sideways
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.labels import first_text
from backtrack_agent.session.rules import objection_after

# A replay scrolls for a control by itself, but only so far.
_MOST_SCROLLS_LEFT_OUT = 6
Written = dict[str, object]
"""A step's keys and values."""


def step_for(hops: Sequence[Hop], at: int) -> Written | None:
    """The step for a hop, or None if nothing tells where it touched."""
    hop = hops[at]
    action, control = hop.action, hop.control
    match action:
        case OpenApp():
            return {"open": action.app}
        case Key():
            return {"press": action.name, **_unless_answered(hop)}
        case Wait():
            return {"wait": action.seconds}
        case Swipe():
            return _swipe(hop, action)
        case Tap() if control and opens_an_app(hop):
            return {"open": control.name}
        case Tap() if control is None and hop.before.is_dialog and not hop.after.is_dialog and _is_outside(hop):
            return {"press": "back"}
        case TypeText():
            field = control if control and control.role == "field" else None
            names = _names("into", field, hops, at) if field else {}
            extras = {key: True for key, it in (("append", not action.clear), ("submit", action.submit)) if it}
            is_aimless = not names and action.point is not None
            return None if is_aimless else {"type": action.text, **names, **extras, **_unless_answered(hop)}
        case Tap() | LongPress() if control:
            return _touch(action, control, hops, at)
    return None


def _touch(action: Tap | LongPress, control: Element, hops: Sequence[Hop], at: int) -> Written | None:
    hop = hops[at]
    key = "long_press" if isinstance(action, LongPress) else "double_tap" if action.double else "tap"
    now = find(control, hop.after) if hop.stays else None
    # A ticked row can move to another tab. A row that holds a switch can also just open a page.
    has_turned = now.checked != control.checked if now else hop.stays or hop.is_hidden or confirmation(hops, at)
    if key == "tap" and control.role == "switch" and has_turned:
        key = "turn_off" if control.checked else "turn_on"
    if not (names := _names(key, control, hops, at)):
        return None
    is_surface = control.role == "slider" or "canvas" in control.marks
    where = {"at": in_percent((action.x, action.y), control.bounds)} if is_surface else {}
    held = {"seconds": action.seconds} if isinstance(action, LongPress) and action.seconds else {}
    if key == "tap" and control.role in ("radio", "tab"):
        # A replay checks that a choice was made, and does not mind one that had been made already.
        return {**names, **({"verify": False} if now and not now.state else {})}
    return {**names, **where, **held, **_unless_answered(hop)}


def confirmation(hops: Sequence[Hop], at: int) -> Element | None:
    """The button by which the next hop agreed to a question that this one's switch brought up."""
    hop, answer = hops[at], hops[min(at + 1, len(hops) - 1)]
    if not (hop.control and hop.control.role == "switch" and hop.after.is_dialog and not hop.stays):
        return None
    now = find(hop.control, answer.after) if same_place(hop.before, answer.after) else None
    are_taps = isinstance(hop.action, Tap) and isinstance(answer.action, Tap)
    return answer.control if are_taps and now and now.checked != hop.control.checked else None


def _names(key: str, control: Element, hops: Sequence[Hop], at: int) -> dict[str, str]:
    scrolled_past = [hop.before for hop in takewhile(_is_a_scroll, reversed(hops[:at]))]
    page = hops[at].before
    names = naming(key, control, page, hops[at].is_lasting, scrolled_past)
    # A list that is not all in view can hold a namesake.
    scrolls = control.scroller is not None and page.elements[control.scroller].node.scrollable
    if names and "nth" not in names and scrolls:
        step = FlowStep(tap=names[key], row=names.get("row"))
        detail = next(iter(fuller_names(step, control, page)), "")[len(step.row or step.label) + 2 :]
        names |= {"detail": detail} if is_durable(detail) else {}
    return names


def _unless_answered(hop: Hop) -> Written:
    """What the run's own page did not answer, a replay's need not."""
    objection = objection_after(hop.action, hop.before, hop.after, compare(hop.before, hop.after))
    return {"verify": False} if objection else {}


def _swipe(hop: Hop, swipe: Swipe) -> Written | None:
    page, scroll = hop.before, FlowStep(scroll=OPPOSITE[swipe.finger])
    usual = action_for(scroll, None, page)
    is_of_list = hop.control is not None and not hop.is_lasting and not is_wheel(hop.control, page)
    if is_of_list and hop.control and isinstance(usual, Swipe) and usual.target == hop.control.target:
        return scroll.written()
    under = control_at(page, swipe.x1, swipe.y1)
    is_on_control = under is not None and hop.control is None and (swipe.finger in ("left", "right") or hop.is_lasting)
    names = naming("across", under, page, is_lasting=True) if under and is_on_control else {}
    if is_on_control and not names:
        return None
    box = under.bounds if under and names else page.bounds
    way = f"{in_percent((swipe.x1, swipe.y1), box)} to {in_percent((swipe.x2, swipe.y2), box)}"
    pace = {"seconds": min(swipe.seconds, 10)} if swipe.seconds not in (0, Swipe.seconds) else {}
    return {"swipe": way, **names, **pace, **_unless_answered(hop)}


def _is_a_scroll(hop: Hop) -> bool:
    is_of_list = isinstance(hop.action, Swipe) and hop.control is not None and not is_wheel(hop.control, hop.before)
    return is_of_list and hop.stays and not hop.is_lasting


def is_left_to_the_search(hops: Sequence[Hop], at: int) -> bool:
    """Whether a hop scrolls the list that a replay would scroll anyway, and not very far."""
    hop = hops[at]
    upright = (e for e in hop.before.elements if e.node.scrollable and not scrolls_sideways(e))
    if not _is_a_scroll(hop) or next(upright, None) is not hop.control:
        return False
    before, after = ([*takewhile(_is_a_scroll, side)] for side in (reversed(hops[:at]), hops[at:]))
    if len(before) + len(after) > _MOST_SCROLLS_LEFT_OUT:
        return False
    # A control with no words of its own or its row's is known only among those in view.
    following = at + len(after)
    control = hops[following].control if following < len(hops) else None
    written = (step_for(hops, following) or {}) if control else {}
    is_cut_off = control is not None and control.scroller is not None and not first_text(control.node)
    return "nth" not in written and not (is_cut_off and "row" not in written)


def opens_an_app(hop: Hop) -> bool:
    is_icon = isinstance(hop.action, Tap) and hop.control is not None and hop.before.is_home and not hop.after.is_home
    return is_icon or isinstance(hop.action, OpenApp)


def _is_outside(hop: Hop) -> bool:
    """Whether a tap closed a dialog by landing on none of it."""
    point, window = point_of(hop.action), hop.before.front_window
    return point is not None and window is not None and not window.bounds.contains(*point)
