"""adbutils with limits on every wait, and finding the device that the user means."""

import re
import socket
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import adbutils

from backtrack_agent.devices.android.server import AdbServer
from backtrack_agent.errors import DeviceError, InputError

_NETWORK_SERIAL = re.compile(r"[\w.\-\[\]:%]+:\d{1,5}")
_OR_VIRTUAL = "or try the virtual phone with --device virtual."


class _Socket(socket.socket):
    def send(self, data: Any, flags: int = 0, /) -> int:
        """adbutils ignores the count, and a socket that has a time-out may send only part."""
        self.sendall(data, flags)
        return len(data)


class _Connection(adbutils.AdbConnection):  # type: ignore[misc]
    def __init__(self, server: AdbServer, timeout: float) -> None:
        self._server, self._timeout = server, timeout
        super().__init__(server.host, server.port)

    def _safe_connect(self) -> socket.socket:
        """The original answers a refusal by starting an adb server, whichever server it was asked for."""
        try:
            plain = socket.create_connection((self._server.host, self._server.port), min(self._timeout, 3))
        except (OSError, UnicodeError) as error:
            raise adbutils.errors.AdbConnectionError(f"no adb server answers at {self._server}") from error
        sock = _Socket(fileno=plain.detach())
        sock.settimeout(self._timeout)
        # Otherwise each HTTP body waits about 40 ms for a delayed acknowledgement of its headers.
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return sock

    def read_until_close(self, encoding: str | None = "utf-8") -> str | bytes:
        """The original copies all that it has for every 4 kB, which takes minutes over a large resource table."""
        try:
            with self.conn.makefile("rb") as stream:
                data: bytes = stream.read()
        except TimeoutError as error:
            raise adbutils.AdbTimeout("adb read timeout") from error
        return data.decode(encoding, errors="replace") if encoding else data


class Client(adbutils.AdbClient):  # type: ignore[misc]
    """Every socket that it makes has a time-out, and it never starts a server."""

    def __init__(self, server: AdbServer, timeout: float) -> None:
        super().__init__(server.host, server.port)
        self.server, self.timeout = server, timeout
        self._version = 0

    def make_connection(self, timeout: float | None = None) -> _Connection:
        return _Connection(self.server, self.timeout)

    def server_version(self) -> int:
        """adbutils asks before every call, at 10 ms a time."""
        self._version = self._version or super().server_version()
        return self._version

    def states(self) -> dict[str, str]:
        """The state of every device by serial, also of those that cannot be used."""
        return {info.serial: info.state for info in self.list()}


class AdbDevice(adbutils.AdbDevice):  # type: ignore[misc]
    def __init__(self, client: Client, serial: str) -> None:
        super().__init__(client, serial)
        self._timeout = client.timeout

    def shell(self, cmdargs: Any, stream: bool = False, timeout: Any = None, **options: Any) -> Any:
        result = super().shell(cmdargs, stream, self._timeout, **options)
        if stream:
            # This launches the uiautomator2 server. The client pings at once and then sleeps for half a second,
            # so wait for the server's first words. After them it is silent for as long as all is well.
            with suppress(TimeoutError):
                result.conn.recv(1, socket.MSG_PEEK)
            result.conn.settimeout(None)
        return result

    def create_connection(self, network: Any, address: int | str) -> Any:
        """Raises nothing but `AdbError`, which therefore means that no request has been sent."""
        try:
            return super().create_connection(network, address)
        except (OSError, ValueError) as error:
            raise adbutils.AdbError(str(error)) from error


def is_network_serial(serial: str) -> bool:
    return bool(_NETWORK_SERIAL.fullmatch(serial))


@dataclass(frozen=True)
class AttachedDevice:
    serial: str
    state: str
    """As adb puts it. Only a `device` can be used."""
    model: str
    """Empty if adb does not know it."""

    @property
    def problem(self) -> str:
        """Why it cannot be used, with the fix. Empty if it can."""
        return "" if self.state == "device" else describe_state(self.serial, self.state)


def list_devices(server: AdbServer, timeout: float = 10.0) -> dict[str, str]:
    """Each device's state by serial."""
    return {device.serial: device.state for device in attached_devices(server, timeout)}


def attached_devices(server: AdbServer, timeout: float = 10.0) -> list[AttachedDevice]:
    """Like adb itself, this starts a local server if none is running."""
    client = Client(server, timeout)
    try:
        try:
            listed = client.list(extended=True)
        except adbutils.errors.AdbConnectionError:
            if not server.is_local:
                raise
            command = [adbutils.adb_path(), "-P", str(server.port), "start-server"]
            quiet = subprocess.DEVNULL
            subprocess.run(command, stdin=quiet, stdout=quiet, stderr=quiet, timeout=30, check=False)
            listed = client.list(extended=True)
    except (adbutils.AdbError, OSError, ValueError, subprocess.SubprocessError) as error:
        raise DeviceError(
            f"No adb server answers at {server}. Install Android's platform-tools and run `adb start-server`, "
            f"check ANDROID_ADB_SERVER_HOST and ANDROID_ADB_SERVER_PORT, {_OR_VIRTUAL}"
        ) from error
    return [AttachedDevice(one.serial, one.state, one.tags.get("model", "").replace("_", " ")) for one in listed]


def find_serial(server: AdbServer, wanted: str | None) -> str:
    """The serial of the device to use: the one named, or else the only one attached."""
    states = list_devices(server)
    if wanted and is_network_serial(wanted) and states.get(wanted) != "device":
        states = _connect(server, wanted)
    found = describe_devices(states)
    if wanted is None:
        if not states:
            raise DeviceError(
                f"adb found no device. Plug in a phone with USB debugging on, start an emulator, {_OR_VIRTUAL}"
            )
        usable = [serial for serial, state in states.items() if state == "device"] or list(states)
        if len(usable) > 1:
            raise InputError(f"adb found several devices: {found}. Choose one with --device SERIAL.")
        wanted = usable[0]
    if wanted not in states:
        raise DeviceError(f"There is no device {wanted!r}: adb found {found}. Check the serial, {_OR_VIRTUAL}")
    if states[wanted] != "device":
        raise DeviceError(describe_state(wanted, states[wanted]))
    return wanted


def describe_devices(states: dict[str, str]) -> str:
    return ", ".join(f"{serial} ({state})" for serial, state in states.items()) or "no device"


def describe_state(serial: str, state: str | None) -> str:
    """Why a device cannot be used, and the fix."""
    match state:
        case "unauthorized" | "authorizing":
            return f'{serial} is unauthorized. Unlock it and accept the "Allow USB debugging?" prompt.'
        case "no":
            return f"{serial} gives adb no permissions. Add a udev rule for it, join the plugdev group, and replug it."
        case None:
            return f"{serial} is no longer attached. Check the cable or the network, or start the emulator again."
    return f"{serial} is {state}. Let it finish starting, or plug it in again, or run `adb reconnect offline`."


def _connect(server: AdbServer, address: str) -> dict[str, str]:
    """adb reports a failure to connect as an ordinary reply, so look at the list afterwards."""
    try:
        reply = Client(server, timeout=15.0).connect(address)
    except (adbutils.AdbError, OSError, ValueError) as error:
        reply = str(error)
    states = list_devices(server)
    if address not in states:
        raise DeviceError(
            f"adb could not connect to {address} ({reply.strip()}). Check the address, and that wireless debugging "
            "is on and paired with `adb pair`."
        )
    return states
