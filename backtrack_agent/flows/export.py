"""Making a flow of a run's or a session's log."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from backtrack_agent.devices.secrets import placeholders_in
from backtrack_agent.errors import InputError
from backtrack_agent.flows.flow import Flow, FlowStep, Item
from backtrack_agent.flows.hop_steps import Written, confirmation, is_left_to_the_search, opens_an_app, step_for
from backtrack_agent.flows.kept_path import Hop, kept_path
from backtrack_agent.flows.lookup import in_front, witnesses
from backtrack_agent.flows.outcomes import checks_after, heading_of, identity_of, subject_of_card
from backtrack_agent.flows.parameters import with_parameters
from backtrack_agent.flows.reading import parse_flow
from backtrack_agent.flows.steps import Check
from backtrack_agent.flows.writing import flow_text
from backtrack_agent.recovery.signs import leads_out, passing_text
from backtrack_agent.recovery.words import plain
from backtrack_agent.runs import events as ev
from backtrack_agent.runs.log import read_events
from backtrack_agent.screen import ocr
from backtrack_agent.screen.actions import (
    Finish,
    Key,
    TypeText,
    describe,
)
from backtrack_agent.screen.compare import opaque_areas
from backtrack_agent.screen.page import Page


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
    if any(isinstance(event, ev.Recovered) and event.status == "diverged" for event in events):
        yield "An undo in the run failed. What it left is not in the flow, and the later steps may rest on that."
    if hidden := next((hop for hop in hops if hop.is_hidden), None):
        yield f"A dialog hid the outcome of {describe(hidden.action)}, so the flow has no check for it. Add one."
    passwords = (hop.action for hop in hops if hop.control and hop.control.node.password)
    if any(isinstance(typed, TypeText) and typed.text and not placeholders_in(typed.text) for typed in passwords):
        yield "The flow holds a password. Before you share it, move that name from `parameters` to `secrets`."


def _start(hops: Sequence[Hop], started: ev.Started) -> list[Item]:
    """A run that began inside an app shows no way to its first page, so the page itself has to be recognised."""
    first, page = hops[0], hops[0].before
    if opens_an_app(first) or first.action == Key("home"):
        return []
    if page.is_home:
        return [FlowStep(press="home")]
    if started.device.startswith("web:"):
        # Its address is the way to its first page, and on another server the app has another name.
        return [*heading_of(page)]
    return [*([FlowStep(open=page.package)] if page.package else []), *heading_of(page), *identity_of(page)]


def _steps(hops: Sequence[Hop], task: str, folder: Path) -> Iterator[Item]:
    for at, hop in enumerate(hops):
        if is_left_to_the_search(hops, at) or (at and confirmation(hops, at - 1)):
            continue
        if (written := step_for(hops, at)) is None:
            advice = ocr.how_to_install() if opaque_areas(hop.before) and not ocr.is_installed() else ""
            raise InputError(
                f"{folder} cannot be replayed: {describe(hop.action)} was aimed at nothing that can be found again by "
                f"its words. {advice or 'Make a run that uses only labelled controls.'}"
            )
        if "row" in written and hop.control:
            yield from subject_of_card(hop.control, hop.before)
        if agree := confirmation(hops, at):
            yield FlowStep.model_validate(
                {**written, "confirm": agree.name, "irreversible": hop.guarded or hops[at + 1].guarded}
            )
            continue
        # The system asks for a permission only once.
        optional = "dialog" if hop.control and _is_systems_question(hop.before) else False
        checks = [] if hop.is_hidden or _is_systems_question(hop.after) else _checks(hops, at, written, task)
        marks = {"irreversible": hop.guarded, "optional": optional, "quiet": _has_no_witness(hop, checks)}
        yield FlowStep.model_validate({**written, **{key: mark for key, mark in marks.items() if mark}})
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
    if hop.is_hidden:
        return hop.control is None or hop.control.role == "button"
    return is_unseen and not passing_text(hop.after) and not hop.after.is_dialog


def _is_systems_question(page: Page) -> bool:
    return page.is_system and page.is_dialog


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
