"""Making a flow of a run's or a session's log."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from backtrack_agent.devices.secrets import placeholders_in
from backtrack_agent.errors import InputError
from backtrack_agent.flows.flow import Flow, FlowStep, Item
from backtrack_agent.flows.gestures import action_for, in_percent
from backtrack_agent.flows.kept_path import Hop, kept_path
from backtrack_agent.flows.lookup import in_front, witnesses
from backtrack_agent.flows.naming import fuller_names, naming
from backtrack_agent.flows.outcomes import checks_after, heading_of, identity_of, is_durable, subject_of_card
from backtrack_agent.flows.parameters import with_parameters
from backtrack_agent.flows.reading import parse_flow
from backtrack_agent.flows.steps import Check
from backtrack_agent.flows.writing import flow_text
from backtrack_agent.models.dialects.arguments import OPPOSITE
from backtrack_agent.recovery.finding import find
from backtrack_agent.recovery.places import same_place
from backtrack_agent.recovery.signs import is_wheel, leads_out, passing_text
from backtrack_agent.recovery.words import plain
from backtrack_agent.runs import events as ev
from backtrack_agent.runs.log import read_events
from backtrack_agent.screen import ocr
from backtrack_agent.screen.actions import (
    Finish,
    Key,
    LongPress,
    OpenApp,
    Swipe,
    Tap,
    TypeText,
    Wait,
    describe,
    point_of,
)
from backtrack_agent.screen.candidates import control_at, scrolls_sideways
from backtrack_agent.screen.compare import compare, opaque_areas
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page
from backtrack_agent.session.rules import objection_after

# A replay scrolls for a control by itself, but only so far.
_MOST_SCROLLS_LEFT_OUT = 6
Written = dict[str, object]


def flow_of_run(folder: Path, named: Mapping[str, str] | None = None) -> Flow:
    """The kept path as a flow. Each value of `named` becomes a parameter of that name, wherever it stands."""
    events = ev.before_taking_back(read_events(folder))
    started = events[0]
    assert isinstance(started, ev.Started)
    if not (hops := kept_path(folder, events)):
        raise InputError(f"{folder} has no action that stands, so there is nothing to replay. Give another run.")
    items = [
        *_start(hops, started),
        *_steps(hops, started.task, folder),
        *_answer(events, hops[-1].after, started.task),
    ]
    in_task = placeholders_in(f"{started.task}\n{started.config.get('instructions', '')}")
    secrets = list(dict.fromkeys((*in_task, *started.secrets)))
    items, parameters = with_parameters(items, named or {}, secrets)
    name = " ".join(started.task.split())
    return replace(parse_flow(flow_text(name, parameters, secrets, items), str(folder)), notes=(*_notes(events, hops),))


def _notes(events: Sequence[ev.Event], hops: Sequence[Hop]) -> Iterator[str]:
    last = events[-1]
    if not isinstance(last, ev.Ended) or last.status not in ("completed", "closed"):
        how = f"ended as {last.status}" if isinstance(last, ev.Ended) else "was cut short"
        yield f"The run {how}. Its flow goes only as far as it got, and may not do the task."
    was_helped = any(isinstance(event, ev.Asked) and event.reply is not None for event in events)
    if was_helped or any(isinstance(event, ev.Resumed) and event.changed for event in events):
        yield "Somebody else may have used the device during the run. What they did is not in its flow."
    passwords = (hop.action for hop in hops if hop.control and hop.control.node.password)
    if any(isinstance(typed, TypeText) and typed.text and not placeholders_in(typed.text) for typed in passwords):
        yield "The flow holds a password. Before you share it, move that name from `parameters` to `secrets`."


def _start(hops: Sequence[Hop], started: ev.Started) -> list[Item]:
    """A run that began inside an app shows no way to its first page, so the page itself has to be recognised."""
    first, page = hops[0], hops[0].before
    if _opens_an_app(first) or first.action == Key("home"):
        return []
    if page.is_home:
        return [FlowStep(press="home")]
    if started.device.startswith("web:"):
        # Its address is the way to its first page, and on another server the app has another name.
        return [*heading_of(page)]
    return [*([FlowStep(open=page.package)] if page.package else []), *heading_of(page), *identity_of(page)]


def _steps(hops: Sequence[Hop], task: str, folder: Path) -> Iterator[Item]:
    for at, hop in enumerate(hops):
        if _is_left_to_the_search(hops, at) or (at and _confirmation(hops, at - 1)):
            continue
        if (written := _written(hops, at)) is None:
            advice = ocr.how_to_install() if opaque_areas(hop.before) and not ocr.is_installed() else ""
            raise InputError(
                f"{folder} cannot be replayed: {describe(hop.action)} was aimed at nothing that can be found again by "
                f"its words. {advice or 'Make a run that uses only labelled controls.'}"
            )
        if "row" in written and hop.control:
            yield from subject_of_card(hop.control, hop.before)
        if agree := _confirmation(hops, at):
            yield FlowStep.model_validate(
                {**written, "confirm": agree.name, "irreversible": hop.guarded or hops[at + 1].guarded}
            )
            continue
        # The system asks for a permission only once.
        is_optional = hop.control is not None and _is_systems_question(hop.before)
        checks = [] if _is_systems_question(hop.after) else _checks(hops, at, written, task)
        marks = {"irreversible": hop.guarded, "optional": is_optional, "quiet": _has_no_witness(hop, checks)}
        yield FlowStep.model_validate({**written, **{key: True for key, is_so in marks.items() if is_so}})
        yield from checks


def _checks(hops: Sequence[Hop], at: int, written: Written, task: str) -> list[Check]:
    hop, later = hops[at], hops[at + 1 :]
    checks = checks_after(hops[: at + 1], later[0].control if later else None)
    is_first_visit = all(earlier.before.package != hop.after.package for earlier in hops[: at + 1])
    is_resumed = "open" in written and is_first_visit and _is_inner_page(hop.after)
    is_one_of_like_rows = "nth" in written and hop.control is not None and hop.control.scroller is not None
    if not hop.stays and (is_resumed or is_one_of_like_rows):
        checks += identity_of(hop.after)
    return list(dict.fromkeys((*checks, *_copied_from(hop, later, task))))


def _has_no_witness(hop: Hop, checks: Sequence[Check]) -> bool:
    """Whether a hop stored something, and neither a check nor a word of the app's shows that."""
    is_unseen = hop.effect in ("commit", "irreversible") and all(check.page for check in checks)
    return is_unseen and not passing_text(hop.after) and not hop.after.is_dialog


def _is_systems_question(page: Page) -> bool:
    return page.is_system and page.is_dialog


def _written(hops: Sequence[Hop], at: int) -> Written | None:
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
        case Tap() if control and _opens_an_app(hop):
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
    has_turned = now.checked != control.checked if now else hop.stays or _confirmation(hops, at)
    if key == "tap" and control.role == "switch" and has_turned:
        key = "turn_off" if control.checked else "turn_on"
    if not (names := _names(key, control, hops, at)):
        return None
    is_surface = control.role == "slider" or "canvas" in control.marks
    where = {"at": in_percent((action.x, action.y), control.bounds)} if is_surface else {}
    held = {"seconds": action.seconds} if isinstance(action, LongPress) and action.seconds else {}
    is_choice = key == "tap" and control.role in ("radio", "tab")
    is_unverified = is_choice and now is not None and not now.state
    return {
        **names,
        **where,
        **held,
        **({"verify": False} if is_unverified else {} if is_choice else _unless_answered(hop)),
    }


def _confirmation(hops: Sequence[Hop], at: int) -> Element | None:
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
    if (
        names
        and "nth" not in names
        and control.scroller is not None
        and page.elements[control.scroller].node.scrollable
    ):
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


def _is_left_to_the_search(hops: Sequence[Hop], at: int) -> bool:
    """Whether a hop scrolls the list that a replay would scroll anyway, and not very far."""
    hop = hops[at]
    upright = (e for e in hop.before.elements if e.node.scrollable and not scrolls_sideways(e))
    if not _is_a_scroll(hop) or next(upright, None) is not hop.control:
        return False
    before, after = ([*takewhile(_is_a_scroll, side)] for side in (reversed(hops[:at]), hops[at:]))
    if len(before) + len(after) > _MOST_SCROLLS_LEFT_OUT:
        return False
    # Look-alikes are counted among those in view.
    following = at + len(after)
    return following == len(hops) or "nth" not in (_written(hops, following) or {})


def _opens_an_app(hop: Hop) -> bool:
    is_icon = isinstance(hop.action, Tap) and hop.control is not None and hop.before.is_home and not hop.after.is_home
    return is_icon or isinstance(hop.action, OpenApp)


def _is_outside(hop: Hop) -> bool:
    """Whether a tap closed a dialog by landing on none of it."""
    point, window = point_of(hop.action), hop.before.front_window
    return point is not None and window is not None and not window.bounds.contains(*point)


def _is_inner_page(page: Page) -> bool:
    return page.is_dialog or any(element.tappable and leads_out(element, page) for element in page.elements)


def _copied_from(hop: Hop, later: Sequence[Hop], task: str) -> list[Check]:
    """A text that the agent last read on this page, and then typed, has to be the same in a replay."""
    checks = []
    for at, typing in enumerate(later):
        text = typing.action.text.strip() if isinstance(typing.action, TypeText) else ""
        if task and text and plain(text) not in plain(task):
            check = Check(shows=text)
            is_read = any(element.role != "field" for element in witnesses(check, hop.after))
            checks += [check] * (is_read and not any(witnesses(check, it.after) for it in later[:at]))
    return checks


def _answer(events: Sequence[ev.Event], page: Page, task: str) -> list[Check]:
    """A replay gives no answer, but it can see that the page still shows the run's."""
    finishes = (e.action for e in reversed(events) if isinstance(e, ev.Proposed) and isinstance(e.action, Finish))
    last, finish = events[-1], next(finishes, None)
    answer = plain(finish.answer or "") if finish and isinstance(last, ev.Ended) and last.status == "completed" else ""
    shown = (" ".join(e.name.split()) for e in in_front(page) if e.role == "text")
    quoted = [text for text in shown if text and f" {plain(text)} " in f" {answer.rstrip('.')} "]
    if news := [text for text in quoted if plain(text) not in plain(task)]:
        return [Check(shows=max(news, key=len))]
    return [check] if answer and witnesses(check := Check(contains=answer), page) else []
