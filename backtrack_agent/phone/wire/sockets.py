"""A loopback server with a thread for each connection, and the socket helpers that the protocols share."""

import os
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from backtrack_agent.errors import InputError

HOST = "127.0.0.1"
Service = Callable[[socket.socket], None]
"""Serves one connection. Whoever calls it closes the socket afterwards."""


def receive(sock: socket.socket, count: int) -> bytes:
    """Exactly `count` bytes, or `ConnectionError`."""
    data = bytearray()
    while len(data) < count:
        if not (chunk := sock.recv(min(count - len(data), 1 << 16))):
            raise ConnectionError("The peer closed the connection.")
        data += chunk
    return bytes(data)


def wait_for_close(sock: socket.socket) -> None:
    while sock.recv(4096):
        pass


def hang_up(sock: socket.socket) -> None:
    """End a connection, waking any thread that is blocked on it."""
    with suppress(OSError):
        sock.shutdown(socket.SHUT_RDWR)


def start_thread(work: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=work, name="virtual-phone", daemon=True)
    thread.start()
    return thread


class Connections:
    """Open sockets that can all be ended at once."""

    def __init__(self) -> None:
        self._open: set[socket.socket] = set()

    @contextmanager
    def holding(self, sock: socket.socket) -> Iterator[None]:
        self._open.add(sock)
        try:
            yield
        finally:
            self._open.discard(sock)

    def hang_up(self) -> None:
        for sock in self._open.copy():
            hang_up(sock)


class Listener:
    """Listens from its creation until `close`. Port 0 takes a free port."""

    def __init__(self, service: Service, port: int = 0) -> None:
        try:
            self._socket = socket.create_server((HOST, port))
        except (OSError, OverflowError) as error:
            reason = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else "Not a port"
            raise InputError(f"Cannot listen on {HOST}:{port}: {reason}. Choose another port.") from error
        self.port: int = self._socket.getsockname()[1]
        self._service, self._connections, self._closed = service, Connections(), False
        self._thread = start_thread(self._accept)

    def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        # Closing a socket does not wake a blocked accept on every system. A connection does.
        with suppress(OSError):
            socket.create_connection((HOST, self.port), timeout=1).close()
        self._thread.join(timeout=5)
        self._socket.close()
        self._connections.hang_up()

    def _accept(self) -> None:
        while not self._closed:
            with suppress(OSError):
                sock = self._socket.accept()[0]
                threading.Thread(target=self._serve, args=(sock,), name="virtual-phone", daemon=True).start()

    def _serve(self, sock: socket.socket) -> None:
        # A peer that leaves, or that sends something which is not the protocol, just loses its connection.
        with sock, self._connections.holding(sock), suppress(OSError, ValueError):
            sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._service(sock)
