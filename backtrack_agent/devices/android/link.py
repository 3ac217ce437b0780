"""The connection to one device. Reads are retried and reconnect; an action is sent once."""

import atexit
import http.client
import struct
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

import adbutils
import uiautomator2
from uiautomator2 import core, exceptions

from backtrack_agent.devices.android.adb import AdbDevice, Client, describe_state, is_network_serial
from backtrack_agent.devices.android.server import AdbServer
from backtrack_agent.devices.clock import Clock
from backtrack_agent.errors import DeviceError, OutcomeUnknown

T = TypeVar("T")

# The two libraries share no base class, and a reply that is cut short surfaces as any of the built-in errors here.
_FAILURES = (
    adbutils.AdbError, exceptions.BaseException, http.client.HTTPException,
    OSError, EOFError, ValueError, AssertionError, struct.error,
)  # fmt: skip
_ATTEMPTS = 6
_FIRST_PAUSE, _STATE_POLL = 0.05, 0.1


@dataclass(frozen=True)
class Timeouts:
    """All in seconds."""

    call: float = 15.0
    """The longest silence within one call."""
    reconnect: float = 20.0
    """How long a device may stay offline, and for how long a read is tried again."""
    snapshot: float = 120.0
    """Saving or loading a snapshot, and the device's return after a load."""


class BadRead(Exception):
    """The device answered, but with something unusable. Reading again may help."""


class _Automator(uiautomator2.Device):  # type: ignore[misc]
    def jsonrpc_call(self, method: str, params: Any = None, timeout: float = 10) -> Any:
        """The original answers some errors by restarting the server and repeating the call, even a tap."""
        return core._jsonrpc_call(self._dev, self._device_server_port, method, params, timeout, False)


class Link:
    def __init__(self, server: AdbServer, serial: str, clock: Clock, timeouts: Timeouts) -> None:
        self.serial, self._clock, self._timeouts = serial, clock, timeouts
        self._client = Client(server, timeouts.call)
        self._adb = AdbDevice(self._client, serial)
        self._automator: Any = None
        self._broken, self._closed = True, False
        self.last_input = clock.now()

    def call(self, method: str, *params: object) -> Any:
        """One try at a call to the uiautomator2 server. For use inside `read`."""
        return getattr(self._automator.jsonrpc, method)(*params)

    def call_together(self, *calls: Sequence[object]) -> list[Any] | None:
        """Like `call`, for several in one round trip, each a method and its parameters. None if any of them fails."""
        batch = [{"jsonrpc": "2.0", "id": at, "method": c[0], "params": c[1:]} for at, c in enumerate(calls)]
        replies = core._http_request(self._adb, self._automator._device_server_port, "POST", "/jsonrpc/0", batch).json()
        results = {one["id"]: one["result"] for one in replies if "result" in one} if isinstance(replies, list) else {}
        return [results[at] for at in range(len(calls))] if len(results) == len(calls) else None

    def shell(self, *words: str) -> bytes:
        """One try at a shell command, whose words are quoted. For use inside `read`."""
        return bytes(self._adb.shell2(list(words), encoding=None).output)

    def shell_if_possible(self, *words: str) -> bytes | None:
        """One try at a shell command, from any thread. None if the link fails."""
        with suppress(*_FAILURES):
            return self.shell(*words)
        return None

    def read_file(self, path: str) -> bytes:
        """Its content, or `cat`'s complaint if there is no such file."""
        return self.read(f"read {path}", lambda: self.shell("cat", path))

    def write_file(self, path: str, data: bytes) -> None:
        self.read(f"write {path}", lambda: self._adb.sync.push(data, path, mode=0o600))

    def read(self, what: str, attempt: Callable[[], T]) -> T:
        """Do something that is safe to repeat, until it works. `what` completes "Could not ..."."""
        deadline = self._clock.now() + self._timeouts.reconnect
        for number in range(1, _ATTEMPTS + 1):
            try:
                self._mend()
                return attempt()
            except BadRead as error:
                reason = str(error)
            except _FAILURES as error:
                # Our own server can hold the service for a moment after it has been stopped.
                if self._automator is None or number == _ATTEMPTS:
                    self._check_service_free(error)
                self._broken, reason = True, _reason(error)
            if number > 1 and self._clock.now() >= deadline:
                break
            self._clock.sleep(_FIRST_PAUSE * 2 ** (number - 1))
        raise DeviceError(
            f"Could not {what} on {self.serial}: {reason}. Wake and unlock the device, check its cable, and run "
            "`backtrack doctor`."
        )

    def send(self, method: str, *params: object) -> None:
        """Send an input event, once."""
        if self.offer(method, *params) is False:
            raise OutcomeUnknown(f"{self.serial} did not confirm the {method}. Look before trying it again.")

    def send_if_possible(self, method: str, *params: object) -> None:
        """Send an input event that does not matter, from any thread, without mending the link."""
        self.last_input = self._clock.now()
        with suppress(*_FAILURES):
            self.call(method, *params)

    def offer(self, method: str, *params: object) -> Any:
        """Send an action once, and return the server's answer. That is False if its view has gone."""

        def attempt() -> Any:
            try:
                return self.call(method, *params)
            except exceptions.UiObjectNotFoundError:
                return False
            except _FAILURES as error:
                # Only a connection that never opened is tried again: nothing has left this computer.
                if isinstance(error, exceptions.HTTPError) and isinstance(error.__cause__, adbutils.AdbError):
                    raise
                if isinstance(error, exceptions.RPCError):
                    self._check_injection_allowed(str(error))
                raise self._unknown(method, error) from None

        # Setting text is no user activity to Android.
        if method != "setText":
            self.last_input = self._clock.now()
        return self.read(f"send the {method}", attempt)

    def send_command(self, *words: str) -> str:
        """Run a shell command that changes something, once, and return its output."""
        self.read("reach the shell", lambda: self.shell("true"))
        try:
            output = self.shell(*words).decode(errors="replace")
        except _FAILURES as error:
            raise self._unknown(" ".join(words[:2]), error) from None
        self._check_injection_allowed(output)
        return output

    def reconnect(self, seconds: float) -> None:
        """Wait for the device, and make sure that its uiautomator2 server answers."""
        self._broken = True
        self._wait_until_online(seconds)
        self.read("start the uiautomator2 server", lambda: self.call("deviceInfo"))

    def close(self) -> None:
        self._closed = True
        if self._automator is not None:
            atexit.unregister(self._automator.stop_uiautomator)
            with suppress(*_FAILURES):
                self._automator.stop_uiautomator(wait=False)

    def _mend(self) -> None:
        if self._closed:
            raise DeviceError(f"The connection to {self.serial} has been closed. Call connect again.")
        if not self._broken:
            return
        self._wait_until_online(self._timeouts.reconnect)
        if self._automator is None:
            self._automator = _Automator(self._adb)
        else:
            # Stopping the server also ends an action that hung in it, which could otherwise still run.
            self._automator.stop_uiautomator(wait=False)
            self._automator.start_uiautomator()
        self._broken = False

    def _wait_until_online(self, seconds: float) -> None:
        deadline = self._clock.now() + seconds
        while True:
            try:
                state = self._client.states().get(self.serial)
                if state == "device":
                    return
                problem = describe_state(self.serial, state)
                if state is None and is_network_serial(self.serial):
                    self._client.connect(self.serial)
            except _FAILURES:
                problem = f"The adb server at {self._client.server} stopped answering. Run `adb start-server`."
            if self._clock.now() >= deadline:
                raise DeviceError(problem)
            self._clock.sleep(_STATE_POLL)

    def _unknown(self, what: str, error: Exception) -> OutcomeUnknown:
        self._broken = True
        return OutcomeUnknown(
            f"The link to {self.serial} failed during the {what} ({_reason(error)}), which may have run. "
            "Look before trying it again."
        )

    def _check_service_free(self, error: Exception) -> None:
        # A server that prints and exits at once is reported as a failed launch, with what it printed.
        if isinstance(error, exceptions.UiAutomationError) and "already registered" in str(error):
            raise DeviceError(
                f"Another automation client holds the accessibility service on {self.serial}. Stop it (Appium, "
                "Maestro, Android Studio's Layout Inspector, another uiautomator), or restart the device."
            ) from None

    def _check_injection_allowed(self, answer: str) -> None:
        if "INJECT_EVENTS" in answer:
            raise DeviceError(
                f'{self.serial} refuses injected input. In Developer options, turn on "USB debugging (Security '
                'settings)" (Xiaomi) or "Disable permission monitoring" (Oppo, OnePlus, Realme), then restart it.'
            ) from None


def _reason(error: Exception) -> str:
    """A few words. An RPC error's later arguments hold the call's parameters, which may be a secret."""
    if isinstance(error, TimeoutError | adbutils.AdbTimeout):
        return "it timed out"
    text = str(error) if isinstance(error, OSError) or not error.args else str(error.args[0])
    return " ".join(text.split())[:200].rstrip(".") or type(error).__name__
