"""Carrying out a task file's steps and checks on a device. No model is involved."""

from collections.abc import Callable, Iterable

from backtrack_agent.devices.protocol import Device
from backtrack_agent.errors import ActionRefused, DeviceError
from backtrack_agent.evaluate.live.task_file import Check, Step
from backtrack_agent.phone.tasks.audit import answers
from backtrack_agent.recovery.finding import scroll_to
from backtrack_agent.screen.actions import Direction, Key, OpenApp, Swipe, Tap, TypeText, Wait, quote
from backtrack_agent.screen.candidates import candidates, touch_point
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page

_SHELL_SECONDS = 60.0
_FINGER: dict[Direction, Direction] = {"down": "up", "up": "down", "left": "right", "right": "left"}
_SWITCH_WORDS = {"true": "on", "yes": "on", "false": "off", "no": "off"}


def carry_out(steps: Iterable[Step], device: Device) -> None:
    """Raises `ActionRefused` if a step cannot be done on the page that it meets."""
    for step in steps:
        _carry_out(step, device)
        device.observe()


def _carry_out(step: Step, device: Device) -> None:
    if step.restart:
        device.restart(step.restart)
    elif step.open:
        device.act(OpenApp(step.open))
    elif step.tap:
        device.act(Tap(*_reach(device, step.tap, lambda element: True)[1]))
    elif label := step.turn_on or step.turn_off:
        switch, point = _reach(device, label, lambda element: element.checked is not None)
        if switch.checked != bool(step.turn_on):
            device.act(Tap(*point))
    elif step.into:
        _, point = _reach(device, step.into, lambda element: element.role == "field")
        device.act(TypeText(step.type or "", point=point, clear=True))
    elif step.press:
        device.act(Key(step.press))
    elif step.scroll:
        swipes = (action for action in candidates(device.observe()) if isinstance(action, Swipe))
        if swipe := next((swipe for swipe in swipes if swipe.finger == _FINGER[step.scroll]), None):
            _scroll(device, swipe)
    elif step.wait:
        device.act(Wait(step.wait))
    elif step.shell:
        output, status = _shell(device, step.shell)
        if status:
            raise ActionRefused(f"`{step.shell}` ended with status {status}: {output[:200]}")


def unmet(check: Check, device: Device, answer: str | None) -> str | None:
    """What was expected and is not so, if anything."""
    try:
        carry_out(check.steps, device)
    except ActionRefused as error:
        return f"its page is reached ({error})"
    if check.answer:
        return None if answers(check.answer, answer) else f"the answer is {quote(check.answer)}"
    if check.shell:
        output, wanted = _shell(device, check.shell)[0], (check.prints or "").strip()
        return None if output == wanted else f"`{check.shell}` prints {quote(wanted)}, not {quote(output[:200])}"
    label = check.shows or check.lacks or ""
    found = _find(device, lambda element, page: _is_called(element, label) and _has_state(element, check.state))
    if check.lacks:
        return f"{quote(label)} is not shown" if found else None
    return None if found else f"{quote(label)} is {'shown' if check.state is None else quote(check.state)}"


def _reach(device: Device, label: str, fits: Callable[[Element], bool]) -> tuple[Element, tuple[int, int]]:
    found = _find(device, lambda e, page: _is_called(e, label) and fits(e) and touch_point(e, page) is not None)
    if found is None or (point := touch_point(*found)) is None:
        raise ActionRefused(f"no such control as {quote(label)} is on the page")
    return found[0], point


def _find(device: Device, wanted: Callable[[Element, Page], bool]) -> tuple[Element, Page] | None:
    """An element of the page, scrolling for it. A control comes before a text of the same name."""

    def pick(page: Page) -> tuple[Element, Page] | None:
        found = [element for element in page.elements if wanted(element, page)]
        return (max(found, key=lambda element: element.tappable), page) if found else None

    return scroll_to(device.observe(), pick, lambda swipe: _scroll(device, swipe))


def _scroll(device: Device, swipe: Swipe) -> Page | None:
    try:
        device.act(swipe)
    except ActionRefused:
        return None
    return device.observe()


def _is_called(element: Element, label: str) -> bool:
    names = (element.name, element.label, element.node.text, element.node.resource_id)
    return _plain(label) in map(_plain, names)


def _has_state(element: Element, state: str | None) -> bool:
    if state is None:
        return True
    wanted = _plain(state)
    if element.checked is not None and (word := _SWITCH_WORDS.get(wanted, wanted)) in ("on", "off"):
        return element.checked == (word == "on")
    return _plain(element.state) == wanted


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())


def _shell(device: Device, line: str) -> tuple[str, int]:
    from adbutils import AdbError

    from backtrack_agent.devices.android.adb import AdbDevice, Client
    from backtrack_agent.devices.android.server import AdbServer

    try:
        result = AdbDevice(Client(AdbServer.from_environment(), _SHELL_SECONDS), device.name).shell2(line)
    except (AdbError, OSError, EOFError, ValueError) as error:
        raise DeviceError(f"Could not run `{line}` on {device.name}. Check it with `backtrack doctor`.") from error
    return str(result.output).strip(), int(result.returncode)
