"""What `backtrack doctor` checks. No check changes an app, a setting or a snapshot."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib import metadata
from typing import TYPE_CHECKING, Literal

from PIL import Image

from backtrack_agent.agent.config import AgentConfig
from backtrack_agent.agent.team import build_team
from backtrack_agent.connection import connect, is_adb_device, is_browser_device
from backtrack_agent.devices.android.server import AdbServer
from backtrack_agent.devices.browser import chromium
from backtrack_agent.devices.protocol import Device
from backtrack_agent.errors import BacktrackError, InputError, missing_extra
from backtrack_agent.evaluate.known_pages import COUNT, Aim, Discernment, try_generator, try_judger
from backtrack_agent.models.protocol import Prompt
from backtrack_agent.screen import ocr
from backtrack_agent.screen.page import Page

if TYPE_CHECKING:
    from backtrack_agent.devices.android.driver import AndroidDevice

Status = Literal["ok", "warning", "failed", "skipped"]
_Finding = tuple[Status, str]

_ON_DEVICE = ("tree", "screenshot", "input", "typing", "apps", "snapshots")
_ON_MODEL = ("taps", "judger")
# Of the known pages.
_GOOD, _CLEARLY_MORE = 10, 3
_LOCAL_EXTRA = ("torch", "transformers", "peft", "accelerate", "safetensors")


@dataclass(frozen=True)
class Check:
    name: str
    status: Status
    detail: str
    """What was found. For a failure or a warning it includes the fix."""
    bad_input: bool = False
    """It failed because of an argument or a setting, not because of the device or the model."""


def run_checks(device: str | None = None, config: AgentConfig | None = None) -> Iterator[Check]:
    """Each check as it finishes. One that fails does not stop those that are independent of it."""
    config = config or AgentConfig()
    yield _check("libraries", _libraries)
    yield _check("local extra", _local_extra)
    yield _check("ocr extra", _ocr_extra)
    adb = _check("adb", _adb) if is_adb_device(device) else Check("adb", "skipped", "This device needs no adb.")
    needs = [adb]
    if is_browser_device(device):
        needs += [_check("web extra", _web_extra), _check("browser", _browser)]
    yield from needs
    if missing := [need.name for need in needs if need.status == "failed"]:
        yield from _skipped(("device", *_ON_DEVICE), f"It needs the {missing[0]} check to pass.")
    else:
        yield from _device_checks(device, config)
    yield from _model_checks(config)


def _check(name: str, look: Callable[[], _Finding]) -> Check:
    try:
        return Check(name, *look())
    except BacktrackError as error:
        return _failed(name, error)


def _failed(name: str, error: BacktrackError) -> Check:
    return Check(name, "failed", " ".join(str(error).split()), isinstance(error, InputError))


def _skipped(names: tuple[str, ...], reason: str) -> Iterator[Check]:
    return (Check(name, "skipped", reason) for name in names)


def _versions(packages: tuple[str, ...]) -> str:
    return ", ".join(f"{package} {metadata.version(package)}" for package in packages)


def _libraries() -> _Finding:
    try:
        return "ok", f"Python {sys.version.split()[0]}, {_versions(('uiautomator2', 'adbutils'))}"
    except metadata.PackageNotFoundError as error:
        return "failed", f"{error.name} is missing. Install backtrack-agent again, with its dependencies."


def _local_extra() -> _Finding:
    try:
        return "ok", _versions(_LOCAL_EXTRA)
    except metadata.PackageNotFoundError as error:
        return "warning", f"{error.name} is missing, so only served models work. {missing_extra('local', 'Any other')}"


def _ocr_extra() -> _Finding:
    if not ocr.is_installed():
        return (
            "warning",
            f"The guard and undo cannot read games, mini programs and some WebViews. {ocr.how_to_install()}",
        )
    ocr.load()
    return "ok", _versions(ocr.PACKAGES)


def _web_extra() -> _Finding:
    chromium.require_playwright()
    return "ok", _versions(("playwright",))


def _browser() -> _Finding:
    return "ok", chromium.find_chromium()


def _adb() -> _Finding:
    server = AdbServer.from_environment()
    from backtrack_agent.devices.android.adb import describe_devices, list_devices

    return "ok", f"The server at {server} lists {describe_devices(list_devices(server))}."


def _device_checks(name: str | None, config: AgentConfig) -> Iterator[Check]:
    try:
        device = connect(name, browser=config.browser)
    except BacktrackError as error:
        yield _failed("device", error)
        yield from _skipped(_ON_DEVICE, "It needs a device.")
        return
    with device:
        yield Check("device", "ok", f"Connected to {device.name}.")
        yield from _screen_checks(device)
        yield from _driver_checks(device)


def _screen_checks(device: Device) -> Iterator[Check]:
    try:
        page = device.observe()
    except BacktrackError as error:
        # The two are read together, and the message says which of them failed.
        yield from (_failed(name, error) for name in ("tree", "screenshot"))
        return
    yield Check("tree", *_tree(page))
    if page.notes or page.screenshot is None:
        problem = " ".join(page.notes) or "This page has no screenshot."
        yield Check("screenshot", "warning", f"{problem} Check again on another page, with the screen unlocked.")
    else:
        yield Check("screenshot", "ok", "{} x {} pixels.".format(*page.size))


def _tree(page: Page) -> _Finding:
    if not page.elements or page.is_shade:
        return "warning", "No app is showing. Wake and unlock the device, and go to its home screen."
    return "ok", f"{len(page.elements)} elements in {page.package}."


def _driver_checks(device: Device) -> Iterator[Check]:
    from backtrack_agent.devices.android.driver import AndroidDevice

    if isinstance(device, AndroidDevice):
        yield _check("input", partial(_input, device))
        yield _check("typing", partial(_typing, device))
    else:
        yield from _skipped(("input", "typing"), "Only Android can refuse these.")
    yield _check("apps", lambda: ("ok", f"{len(device.apps())} apps can be opened."))
    if isinstance(device, AndroidDevice):
        yield _check("snapshots", partial(_snapshots, device))
    elif device.snapshots:
        yield Check("snapshots", "ok", "This device can save and load its state.")
    else:
        yield Check("snapshots", "skipped", "This device has no snapshots. Undo works without them.")


def _input(device: "AndroidDevice") -> _Finding:
    device.check_input()
    return "ok", "The device accepts injected input."


def _typing(device: "AndroidDevice") -> _Finding:
    try:
        device.check_clipboard()
    except BacktrackError as error:
        return "warning", f"{error} Most fields work without it."
    return "ok", "The clipboard, which some fields need, can be written to. Its text was put back."


def _snapshots(device: "AndroidDevice") -> _Finding:
    if device.console is None:
        return "skipped", "Only an emulator on this computer has snapshots. Undo works without them."
    try:
        return "ok", f"The emulator's console answers, and lists {len(device.console.names())} snapshots."
    except BacktrackError as error:
        return "warning", f"{error} Undo works without snapshots."


def _model_checks(config: AgentConfig) -> Iterator[Check]:
    acting = config.generator.model or config.model
    if not any(model and (model.name or model.base_url or model.adapter) for model in (acting, config.judger.model)):
        reason = "Give --model or --base-url to check one. A hub model is downloaded if need be."
        yield from _skipped(("model", *_ON_MODEL), reason)
        return
    try:
        team = build_team(config.updated({"reflector": {"enabled": False}}))
        model = dict(team.models)["generator"]
        # With a picture, since a text-only model would answer anything else.
        model.write(Prompt("generator", (Image.new("RGB", (224, 224), "blue"), "What colour is this picture?")), 8)
    except BacktrackError as error:
        yield _failed("model", error)
        yield from _skipped(_ON_MODEL, "It needs the model check to pass.")
        return
    yield Check("model", "ok", f"{model.name} takes a picture and replies. Its dialect is {model.dialect}.")
    yield _check("taps", lambda: _taps(try_generator(model, acting)))
    if judger := team.judger:
        yield _check("judger", lambda: _verdicts(try_judger(judger)))
    else:
        yield Check("judger", "skipped", "It is switched off.")


def _taps(aim: Aim) -> _Finding:
    found = f"{aim.hits} of {COUNT} taps landed on the right control."
    found += f" {aim.unreadable} replies could not be read." if aim.unreadable else ""
    if aim.better and aim.better[1] >= aim.hits + _CLEARLY_MORE:
        return "failed", f"{found} Read as {aim.better[0]}, {aim.better[1]} land. Try --dialect {aim.better[0]}."
    if aim.hits >= _GOOD:
        return "ok", found
    fix = "Check --dialect, that the server does not shrink pictures, and --prompt; or use a larger model."
    return "warning" if aim.hits >= COUNT / 2 else "failed", f"{found} {fix}"


def _verdicts(told: Discernment) -> _Finding:
    found = f"It accepted {told.right_accepted} of {COUNT} right taps and rejected {told.wrong_rejected} wrong ones."
    if min(told.right_accepted, told.wrong_rejected) >= _GOOD:
        return "ok", found
    if told.ordered >= _GOOD:
        way = "Lower" if told.right_accepted < told.wrong_rejected else "Raise"
        return "warning", f"{found} It scored the right one higher on {told.ordered} pages. {way} judger.threshold."
    status: Status = "warning" if told.right_accepted + told.wrong_rejected >= 1.5 * COUNT else "failed"
    return status, f"{found} Give judger.model another model, or switch it off with --ablation verifier."
