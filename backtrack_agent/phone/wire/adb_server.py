"""The protocol of an adb server with one device, so that clients need no adb binary."""

import socket

from backtrack_agent.phone.wire.handset import PROPERTIES, Handset
from backtrack_agent.phone.wire.services import find_service
from backtrack_agent.phone.wire.sockets import receive

_VERSION = 41


def serve_adb_client(handset: Handset, serial: str, sock: socket.socket) -> None:
    match _request(sock).split(":"):
        case ["host", "version"]:
            _reply(sock, f"{_VERSION:04x}")
        case ["host", "devices"]:
            _reply(sock, f"{serial}\t{handset.state}\n")
        case ["host", "devices-l"]:
            # adb learns the model only once the device lets it connect.
            model = f" model:{PROPERTIES['ro.product.model']}" if handset.state == "device" else ""
            _reply(sock, f"{serial} {handset.state}{model} transport_id:1\n")
        case ["host", "tport", "any"] | ["host", "tport", "serial", _, *_] as words:
            _open_service(handset, serial, ":".join(words[3:]), sock, transport_id=(1).to_bytes(8, "little"))
        case ["host", "transport-any"] | ["host", "transport", _, *_] as words:
            _open_service(handset, serial, ":".join(words[2:]), sock, transport_id=b"")
        case ["host" | "host-serial", *named, query]:
            _answer(handset, serial, ":".join(named), query, sock)
        case _:
            _fail(sock, "unknown host service")


def _open_service(handset: Handset, serial: str, named: str, sock: socket.socket, transport_id: bytes) -> None:
    with handset.links.holding(sock):
        if problem := _problem(handset, serial, named):
            _fail(sock, problem)
            return
        sock.sendall(b"OKAY" + transport_id)
        if service := find_service(handset, _request(sock)):
            sock.sendall(b"OKAY")
            service(sock)
        else:
            _fail(sock, "closed")


def _answer(handset: Handset, serial: str, named: str, query: str, sock: socket.socket) -> None:
    answers = {"get-state": "device", "get-serialno": serial, "features": "cmd", "host-features": ""}
    if query not in answers and not query.startswith("wait-for-"):
        _fail(sock, "unknown host service")
    elif problem := _problem(handset, serial, named):
        _fail(sock, problem)
    elif query in answers:
        _reply(sock, answers[query])
    else:
        sock.sendall(b"OKAYOKAY")


def _problem(handset: Handset, serial: str, named: str) -> str:
    if named not in ("", serial):
        return f"device '{named[:200]}' not found"
    return "" if (state := handset.state) == "device" else f"device {state}"


def _request(sock: socket.socket) -> str:
    return receive(sock, int(receive(sock, 4), 16)).decode()


def _reply(sock: socket.socket, text: str, status: bytes = b"OKAY") -> None:
    data = text.encode()
    sock.sendall(b"%s%04x%s" % (status, len(data), data))


def _fail(sock: socket.socket, reason: str) -> None:
    _reply(sock, reason, b"FAIL")
