"""Fixtures for testing an app: a session that undoes its test's changes afterwards, and fails if it cannot.

Every pytest run beside this package loads this file, so it imports nothing else until a fixture is used.
"""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from backtrack_agent.agent.config import AgentConfig
    from backtrack_agent.devices.protocol import Device
    from backtrack_agent.session.results import Checkpoint
    from backtrack_agent.session.session import Session

_SETTINGS = {
    "device": "the device for `backtrack_session`: a serial, virtual, recorded:DIR, web:URL or mobilegym:URL",
    "irreversible": "ask, deny or allow, for sending, paying and deleting",
    "config": "a config file or a preset's name",
    "out": "a folder for the sessions' logs, in place of pytest's temporary one",
}
# The undo must reach the start of any test.
_UNDO_DEPTH = 100_000


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("backtrack-agent")
    for name, meaning in _SETTINGS.items():
        group.addoption(f"--backtrack-{name}", metavar=name.upper(), help=meaning)
        parser.addini(f"backtrack_{name}", meaning)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "backtrack(**arguments): arguments for the `Session` in `backtrack_session`")


@pytest.fixture(scope="session")
def backtrack_config(pytestconfig: pytest.Config) -> "AgentConfig":
    """The settings of `backtrack_session`, from --backtrack-config and --backtrack-irreversible."""
    from backtrack_agent.agent.config import load_config

    with _errors_as_failures():
        config, policy = load_config(_setting(pytestconfig, "config")), _setting(pytestconfig, "irreversible")
        return config.updated({"guard": {"irreversible": policy}}, "--backtrack-irreversible") if policy else config


@pytest.fixture(scope="session")
def backtrack_device(pytestconfig: pytest.Config, backtrack_config: "AgentConfig") -> Iterator["Device"]:
    """The device that --backtrack-device names, connected once for all tests."""
    # `connect` would take whatever phone is plugged in.
    if (name := _setting(pytestconfig, "device")) is None:
        advice = "Give --backtrack-device=SERIAL or --backtrack-device=virtual, or set backtrack_device in pytest.ini."
        pytest.fail(f"This test needs a device, and none is named. {advice}", pytrace=False)
    from backtrack_agent.connection import connect

    with _errors_as_failures():
        device = connect(name, browser=backtrack_config.browser)
    with device:
        yield device


@pytest.fixture
def backtrack_session(
    request: pytest.FixtureRequest, backtrack_device: "Device", backtrack_config: "AgentConfig", tmp_path: Path
) -> Iterator["Session"]:
    """A `Session` on `backtrack_device`. What the test did is undone afterwards, and it fails unless that is seen."""
    from backtrack_agent.session.session import Session

    folder = _setting(request.config, "out")
    # pytest has made the last part of `tmp_path` from the test's name.
    out = tmp_path / "backtrack" if folder is None else request.config.invocation_params.dir / folder / tmp_path.name
    arguments: dict[str, Any] = {"out": out, "undo_depth": _UNDO_DEPTH}
    for marker in reversed([*request.node.iter_markers("backtrack")]):
        arguments |= marker.kwargs
    with _errors_as_failures():
        session = Session(backtrack_device, backtrack_config, **arguments)
    with session:
        start = session.checkpoint()
        yield session
        failure = _undo_failure(session, start)
    if failure:
        pytest.fail(failure, pytrace=False)


def _undo_failure(session: "Session", start: "Checkpoint") -> str:
    """Undo to the start. Says what is left, unless the device is seen to be restored."""
    from backtrack_agent.errors import BacktrackError
    from backtrack_agent.runs.events import Event, Guarded
    from backtrack_agent.screen.actions import describe
    from backtrack_agent.terminal_text import printable

    if not session.stack.depth and not session.changes() and not session.state.left_behind:
        return ""
    events: list[Event] = []
    session.recorder.listeners.append(events.append)
    try:
        recovery = session.undo(start)
    except BacktrackError as error:
        cause, left = f"could not be undone: {error}", [str(change) for change in session.changes()]
    else:
        if recovery.status == "restored":
            return ""
        cause, left = f"were not seen to be undone: the status is {recovery.status}.", [*recovery.remaining]
    lines = [f"The test's changes {cause}", *(f"  - {line}" for line in left)]
    if held := next((event for event in events if isinstance(event, Guarded) and not event.approved), None):
        advice = "Give --backtrack-irreversible=allow, or an `approve` in the backtrack marker."
        lines.append(f"The guard held {describe(held.action)}, which the undo needed. {advice}")
    if session.run_dir:
        lines.append(f"To see it: backtrack report {shlex.quote(str(session.run_dir))}")
    return printable("\n".join(lines))


def _setting(config: pytest.Config, name: str) -> str | None:
    return str(config.getoption(f"backtrack_{name}") or config.getini(f"backtrack_{name}")) or None


@contextmanager
def _errors_as_failures() -> Iterator[None]:
    """The message has the fix, and a traceback would bury it."""
    from backtrack_agent.errors import BacktrackError

    try:
        yield
    except BacktrackError as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None
