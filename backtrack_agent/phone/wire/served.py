"""A virtual phone served on loopback."""

import socket
from pathlib import Path
from typing import Self

from backtrack_agent.errors import InputError
from backtrack_agent.phone.system import Phone
from backtrack_agent.phone.wire.adb_server import serve_adb_client
from backtrack_agent.phone.wire.adbd import Transport
from backtrack_agent.phone.wire.console import Console
from backtrack_agent.phone.wire.faults import WireFaults
from backtrack_agent.phone.wire.handset import Handset, InputEvent
from backtrack_agent.phone.wire.sockets import HOST, Listener


class ServedPhone:
    """Serves a phone from its creation until `close`, or the end of a `with` block.

    `port` speaks two protocols: that of a device, for `adb connect`, and that of an adb server, for clients that are
    pointed straight at it. These see an emulator called `serial`, whose console has its snapshots.
    """

    def __init__(
        self, phone: Phone, port: int = 0, faults: WireFaults | None = None, token_file: Path | None = None
    ) -> None:
        self.phone, self.faults, self.host = phone, faults or WireFaults(), HOST
        self._handset = Handset(phone, self.faults)
        self.console = Console(self._handset, token_file)
        self._console_listener = Listener(self.console.serve)
        self.console_port = self._console_listener.port
        self.serial = f"emulator-{self.console_port}"
        try:
            self._listener = Listener(self._serve, port)
        except InputError:
            self._console_listener.close()
            raise
        self.port = self._listener.port

    @property
    def events(self) -> list[InputEvent]:
        """Every input that has reached the phone, in order."""
        return self._handset.events

    @property
    def requests(self) -> int:
        """How many round trips clients have made to the phone."""
        return self._handset.requests

    def drop_link(self) -> None:
        """Pull the cable for `faults.offline_seconds`."""
        self._handset.drop_link()

    def close(self) -> None:
        self._listener.close()
        self._console_listener.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _serve(self, sock: socket.socket) -> None:
        # An adb server opens with CNXN, and a client with a length, which is far below 0xC000.
        if sock.recv(1, socket.MSG_PEEK) == b"C":
            Transport(self._handset, sock).serve()
        else:
            serve_adb_client(self._handset, self.serial, sock)
