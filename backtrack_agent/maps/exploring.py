"""`explore`: mapping an app on one or more devices, from the start or from where an earlier call stopped."""

import os
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Thread

from backtrack_agent.devices.android.names import find_package
from backtrack_agent.devices.protocol import App, Device
from backtrack_agent.errors import ActionRefused, BacktrackError, InputError
from backtrack_agent.maps.crew import Crew, MeteredDevice
from backtrack_agent.maps.explorer import Explorer
from backtrack_agent.maps.records import SecretLine
from backtrack_agent.maps.resuming import settle
from backtrack_agent.maps.store import MapWriter
from backtrack_agent.maps.summary import Summary, summary_of
from backtrack_agent.maps.view import write_view
from backtrack_agent.recovery.tracker import OutOfActions
from backtrack_agent.session.config import SessionConfig
from backtrack_agent.session.inputs import check_arguments, checked_secrets

MAX_ACTIONS = 500
# An undo that needs more than this is going round in circles, at the cost of screens.
_ACTIONS_AN_UNDO = 16


@dataclass(frozen=True)
class Exploration:
    summary: Summary
    view: Path
    interrupted: bool
    errors: tuple[BacktrackError, ...]
    """What stopped each device that failed. The others went on."""


def explore(
    devices: Sequence[Device],
    app: str,
    out: str | os.PathLike[str],
    *,
    max_actions: int = MAX_ACTIONS,
    config: SessionConfig | None = None,
    secrets: Mapping[str, str] | None = None,
    on_progress: Callable[[str], None] = lambda _: None,
) -> Exploration:
    """Map an app into a folder, or go on with the map there. `max_actions` is for all devices and all calls together.

    What the guard holds is never taken, whatever `config` says. Each of `secrets` is masked in all that is stored.
    `on_progress` gets a line for each new screen.
    """
    if not devices:
        raise InputError("There is no device to explore on. Give one or more.")
    for device in devices:
        check_arguments(device, max_actions=max_actions)
    masks, (found, *others) = checked_secrets(secrets or {}), [_app_on(device, app) for device in devices]
    if other := next((other for other in others if other.package != found.package), None):
        raise InputError(f"{app!r} is {found.package} on one device and {other.package} on another. Give the package.")
    config = config or SessionConfig()
    with MapWriter(Path(out), found.package, found.name, config.screenshots, config.read_only) as writer:
        if forgotten := next((name for name in writer.stored.secrets if name not in masks.names), None):
            raise InputError(f"The map in {out} masks the secret {forgotten}. Give it again, as --secret {forgotten}.")
        for name in (name for name in masks.names if name not in writer.stored.secrets):
            if writer.stored.app_map.samples:
                raise InputError(
                    f"The map in {out} was begun without the secret {name}, so it may show it already. "
                    "Give a new --out, and delete that map."
                )
            writer.write(SecretLine(name=name))
        crew = Crew(writer, _for_exploring(config), masks, max_actions, len(devices), on_progress)
        errors = _run_all([MeteredDevice(device, crew) for device in devices], crew, secrets)
        if errors and not writer.stored.app_map.samples:
            raise errors[0]
        summary = summary_of(writer.stored)
        return Exploration(summary, write_view(writer.stored, writer.folder), crew.stopping, tuple(errors))


def _app_on(device: Device, name: str) -> App:
    """A device with one app, as a web app or a recording is, takes any name for it."""
    apps = device.apps()
    if len(apps) == 1:
        return apps[0]
    try:
        package = find_package(name, [app.package for app in apps], {app.package: [app.name] for app in apps})
    except ActionRefused as error:
        raise InputError(f"{device.name}: {error}") from error
    return next(app for app in apps if app.package == package)


def _for_exploring(config: SessionConfig) -> SessionConfig:
    """The map has the pictures, so the sessions' logs need none."""
    recovery = {"snapshots": False, "max_actions": min(config.recovery.max_actions, _ACTIONS_AN_UNDO)}
    return config.updated({"guard": {"irreversible": "deny"}, "recovery": recovery, "apps": (), "screenshots": False})


def _run_all(devices: list[MeteredDevice], crew: Crew, secrets: Mapping[str, str] | None) -> list[BacktrackError]:
    """One thread a device. The first Ctrl-C lets each undo its try, and a second does not wait."""
    errors: list[BaseException] = []
    cut_short = list(crew.writer.stored.unsettled.values())

    def work(device: MeteredDevice, end: Future[None]) -> None:
        with crew.turn:
            try:
                while attempt := next((one for one in cut_short if one.device == device.name), None):
                    cut_short.remove(attempt)
                    with device.beyond_the_budget():
                        settle(attempt, device, crew.writer, secrets)
                with suppress(OutOfActions):
                    Explorer(device, crew).run()
            except BaseException as error:
                errors.append(error)
        # A join that Ctrl-C has interrupted can take a live thread for ended.
        end.set_result(None)

    running: list[Future[None]] = [Future() for _ in devices]
    for device, end in zip(devices, running, strict=True):
        Thread(target=work, args=(device, end), daemon=True).start()
    try:
        wait(running)
    except KeyboardInterrupt:
        crew.stopping = True
        crew.on_progress("Stopping, once the try in hand is undone.")
        wait(running)
    if bug := next((error for error in errors if not isinstance(error, BacktrackError)), None):
        raise bug
    return [error for error in errors if isinstance(error, BacktrackError)]
