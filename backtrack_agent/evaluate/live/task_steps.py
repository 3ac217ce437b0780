"""Carrying out a task file's steps and checks on a device. No model is involved.

A set-up starts from whatever the last run left, so unlike a replay it takes the first control that fits, and does not
mind a step that changes nothing.
"""

from collections.abc import Callable, Iterable

from backtrack_agent.devices.protocol import Device
from backtrack_agent.errors import ActionRefused
from backtrack_agent.flows.gestures import action_for
from backtrack_agent.flows.lookup import can_take, controls_for, is_called, witnesses
from backtrack_agent.flows.shell import misprint, run_line
from backtrack_agent.flows.steps import Check, Step
from backtrack_agent.phone.tasks.audit import answers
from backtrack_agent.recovery.finding import scroll_to
from backtrack_agent.screen.actions import Swipe, quote
from backtrack_agent.screen.candidates import touch_point
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page


def carry_out(steps: Iterable[Step], device: Device) -> None:
    """Raises `ActionRefused` if a step cannot be done on the page that it meets."""
    for step in steps:
        _carry_out(step, device)
        device.observe()


def _carry_out(step: Step, device: Device) -> None:
    if step.restart:
        device.restart(step.restart)
    elif step.shell:
        run_line(step.shell, device)
    elif step.label:
        if (found := _find(device, lambda page: _controls(step, page))) is None:
            raise ActionRefused(f"no such control as {quote(step.label)} is on the page")
        if action := action_for(step, *found):
            device.act(action)
    elif action := action_for(step, None, device.observe()):
        if step.scroll and isinstance(action, Swipe):
            _scroll(device, action)
        else:
            device.act(action)


def unmet(check: Check, device: Device, answer: str | None) -> str | None:
    """What was expected and is not so, if anything."""
    try:
        carry_out(check.steps, device)
    except ActionRefused as error:
        return f"its page is reached ({error})"
    if check.answer:
        return None if answers(check.answer, answer) else f"the answer is {quote(check.answer)}"
    if check.shell:
        return misprint(check, device)
    is_found = _find(device, lambda page: witnesses(check, page)) is not None
    return check.expectation if is_found == bool(check.lacks) else None


def _controls(step: Step, page: Page) -> list[Element]:
    """Any words of a control will do, unless the step says more. A control comes before a text of the same name."""
    found = [e for e in page.elements if is_called(e, step.label) and can_take(step, e)]
    if not found or step.row or step.role or step.nth:
        found = controls_for(step, page)
    return sorted((e for e in found if touch_point(e, page)), key=lambda element: not element.tappable)


def _find(device: Device, among: Callable[[Page], list[Element]]) -> tuple[Element, Page] | None:
    """The first such element of the page, scrolling for it."""

    def pick(page: Page) -> tuple[Element, Page] | None:
        return (found[0], page) if (found := among(page)) else None

    return scroll_to(device.observe(), pick, lambda swipe: _scroll(device, swipe))


def _scroll(device: Device, swipe: Swipe) -> Page | None:
    try:
        device.act(swipe)
    except ActionRefused:
        return None
    return device.observe()
