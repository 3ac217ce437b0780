"""Snapshots through the emulator's console. `adb emu` is of no use here: it exits with 0 after a failure."""

import re
import socket
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from backtrack_agent.errors import DeviceError, InputError

_TOKEN_FILE = ".emulator_console_auth_token"
# A name becomes a folder, and is sent unquoted.
_NAME = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_-]{0,99}")
_MAX_LINES = 10_000


def console_port(serial: str) -> int | None:
    """The port of an emulator's console, or None for any other device."""
    found = re.fullmatch(r"emulator-([0-9]{1,5})", serial)
    return int(found[1]) if found and int(found[1]) < 65536 else None


class EmulatorSnapshots:
    """`after_load` returns once the device answers again."""

    def __init__(self, port: int, timeout: float, after_load: Callable[[], None]) -> None:
        self._port, self._timeout, self._after_load = port, timeout, after_load

    def save(self, name: str) -> None:
        self._command(f"avd snapshot save {_checked(name)}")

    def load(self, name: str) -> None:
        self._command(f"avd snapshot load {_checked(name)}")
        self._after_load()

    def delete(self, name: str) -> None:
        self._command(f"avd snapshot delete {_checked(name)}")

    def names(self) -> list[str]:
        rows = (re.match(r"(?:--|\d+)\s+(\S+)", line) for line in self._command("avd snapshot list"))
        return [row[1] for row in rows if row]

    def _command(self, command: str) -> list[str]:
        """A failure can print several lines and has no end marker, so each command has a connection of its own."""
        try:
            with (
                socket.create_connection(("127.0.0.1", self._port), self._timeout) as sock,
                sock.makefile("rb") as file,
            ):
                greeting = _reply(file, "the connection", "Check that it is an emulator's console.")
                if any("Authentication required" in line for line in greeting):
                    path = _token_path(greeting)
                    sock.sendall(b"auth " + _token(path) + b"\n")
                    _reply(file, "the token", f"Restart the emulator so that it reads {path} again.")
                sock.sendall(f"{command}\n".encode())
                return _reply(file, f"`{command}`", "Check the name and the disk space, and do not use -read-only.")
        except OSError as error:
            raise DeviceError(
                f"The emulator console on port {self._port} failed during `{command}` ({error.strerror or error}). "
                "Check that the emulator is running on this computer."
            ) from error


def _checked(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise InputError(f"{name!r} cannot name a snapshot. Use up to 100 letters, digits, _ and -.")
    return name


def _reply(file: BinaryIO, what: str, fix: str) -> list[str]:
    lines: list[str] = []
    while len(lines) < _MAX_LINES and (data := file.readline(4096)):
        line = data.decode(errors="replace").strip()
        if line == "OK":
            return lines
        if line.startswith("KO"):
            raise DeviceError(f"The emulator refused {what}: {line.removeprefix('KO:').strip().rstrip('.')}. {fix}")
        lines.append(line)
    raise ConnectionError("the reply was cut short")


def _token_path(greeting: list[str]) -> Path:
    """The file that the greeting names. Whatever is listening must not be able to ask for any other file."""
    named = (Path(line.strip("'")) for line in greeting if line.startswith("'"))
    return next((path for path in named if path.name == _TOKEN_FILE), Path.home() / _TOKEN_FILE)


def _token(path: Path) -> bytes:
    try:
        return b"".join(path.read_bytes().split()[:1])
    except OSError as error:
        raise DeviceError(
            f"Cannot read the emulator console's token in {path}: {error.strerror}. Run as the user who started it."
        ) from error
