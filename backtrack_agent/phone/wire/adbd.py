"""The device's end of adb's transport, which a real adb server reaches with `adb connect`."""

import os
import socket
import struct
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count

from backtrack_agent.phone.wire.handset import PROPERTIES, Handset
from backtrack_agent.phone.wire.services import find_service
from backtrack_agent.phone.wire.sockets import Service, hang_up, receive, start_thread

_HEADER = struct.Struct("<4s5I")
_VERSION, _MAX_PAYLOAD = 0x01000001, 1 << 20
_AUTH_TOKEN, _AUTH_SIGNATURE = 1, 2


@dataclass
class _Stream:
    """One open service. It sees an ordinary socket, whose other end is `pipe`."""

    own_id: int
    host_id: int
    pipe: socket.socket
    acknowledged: threading.Semaphore = field(default_factory=lambda: threading.Semaphore(0))


class Transport:
    """One connection from an adb server, carrying many streams."""

    def __init__(self, handset: Handset, sock: socket.socket) -> None:
        self._handset, self._sock = handset, sock
        self._streams: dict[int, _Stream] = {}
        self._ids, self._sending = count(1), threading.Lock()
        self._payload_limit = 0
        """Zero until the host has been let in."""

    def serve(self) -> None:
        try:
            with self._handset.links.holding(self._sock):
                while self._handset.state != "offline":
                    command, first, second, length, _, _ = _HEADER.unpack(receive(self._sock, _HEADER.size))
                    if length > _MAX_PAYLOAD:
                        return
                    self._handle(command, first, second, receive(self._sock, length))
        finally:
            for own_id in list(self._streams):
                self._end(own_id)

    def _handle(self, command: bytes, first: int, second: int, payload: bytes) -> None:
        if command == b"CNXN" and self._handset.state == "device":
            self._payload_limit = min(second, _MAX_PAYLOAD)
            product = "".join(f"{key}={value};" for key, value in PROPERTIES.items() if key.startswith("ro.product."))
            self._send(b"CNXN", _VERSION, _MAX_PAYLOAD, f"device::{product}features=cmd".encode())
        elif command == b"CNXN" or (command == b"AUTH" and first == _AUTH_SIGNATURE):
            # Refusing every signature makes the host offer its key, and then wait for the user to accept it.
            self._send(b"AUTH", _AUTH_TOKEN, 0, os.urandom(20))
        elif command == b"OPEN" and self._payload_limit:
            self._open(first, payload.rstrip(b"\0").decode(errors="replace"))
        elif stream := self._streams.get(second):
            if command == b"OKAY":
                stream.acknowledged.release()
            elif command == b"WRTE":
                with suppress(OSError):
                    stream.pipe.sendall(payload)
                self._send(b"OKAY", stream.own_id, stream.host_id)
            elif command == b"CLSE":
                self._end(stream.own_id)

    def _open(self, host_id: int, name: str) -> None:
        if (service := find_service(self._handset, name)) is None:
            self._send(b"CLSE", 0, host_id)
            return
        pipe, service_end = socket.socketpair()
        stream = _Stream(next(self._ids), host_id, pipe)
        self._streams[stream.own_id] = stream
        self._send(b"OKAY", stream.own_id, host_id)
        start_thread(lambda: _run(service, service_end))
        start_thread(lambda: self._forward(stream))

    def _forward(self, stream: _Stream) -> None:
        """Pass on what a service writes, one acknowledged packet at a time."""
        with stream.pipe, suppress(OSError):
            with suppress(ConnectionResetError):
                while stream.own_id in self._streams and (data := stream.pipe.recv(self._payload_limit)):
                    self._send(b"WRTE", stream.own_id, stream.host_id, data)
                    stream.acknowledged.acquire()
            self._streams.pop(stream.own_id, None)
            self._send(b"CLSE", stream.own_id, stream.host_id)

    def _end(self, own_id: int) -> None:
        if stream := self._streams.pop(own_id, None):
            hang_up(stream.pipe)
            stream.acknowledged.release()

    def _send(self, command: bytes, first: int, second: int, payload: bytes = b"") -> None:
        # Checksums stop once the two ends have agreed on a version.
        checksum = sum(payload) if command in (b"CNXN", b"AUTH") else 0
        magic = int.from_bytes(command, "little") ^ 0xFFFFFFFF
        with self._sending:
            self._sock.sendall(_HEADER.pack(command, first, second, len(payload), checksum, magic) + payload)


def _run(service: Service, sock: socket.socket) -> None:
    with sock, suppress(OSError, ValueError):
        service(sock)
