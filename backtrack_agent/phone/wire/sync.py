"""adb's file transfer, on files held in memory."""

import posixpath
import socket
import stat
import struct

from backtrack_agent.phone.wire.sockets import receive

_MAX_PATH, _MAX_BLOCK, _MAX_STORED = 1024, 64 * 1024, 256_000_000
_FOLDERS = ("/", "/data", "/data/local", "/data/local/tmp", "/sdcard", "/sdcard/Download")
# Clients take a time of zero to mean that the file is missing.
_MODIFIED = 1_700_000_000


def serve_sync(files: dict[str, bytes], sock: socket.socket) -> None:
    while True:
        request, length = struct.unpack("<4sI", receive(sock, 8))
        if request not in (b"STAT", b"LIST", b"SEND", b"RECV") or length > _MAX_PATH:
            return
        text = receive(sock, length).decode()
        path = posixpath.normpath(text.rpartition(",")[0] if request == b"SEND" else text)
        if request == b"STAT":
            sock.sendall(b"STAT" + _stat(files, path))
        elif request == b"LIST":
            for inner in (p for p in (*_FOLDERS[1:], *files) if posixpath.dirname(p) == path):
                sock.sendall(_block(b"DENT" + _stat(files, inner), posixpath.basename(inner).encode()))
            sock.sendall(b"DONE" + bytes(16))
        elif request == b"SEND":
            files[path] = _receive_file(sock, room=_MAX_STORED - sum(map(len, list(files.values()))))
            sock.sendall(_block(b"OKAY", b""))
        elif (data := files.get(path)) is None:
            sock.sendall(_block(b"FAIL", b"open failed: No such file or directory"))
        else:
            for start in range(0, len(data), _MAX_BLOCK):
                sock.sendall(_block(b"DATA", data[start : start + _MAX_BLOCK]))
            sock.sendall(_block(b"DONE", b""))


def _block(head: bytes, data: bytes) -> bytes:
    return head + struct.pack("<I", len(data)) + data


def _stat(files: dict[str, bytes], path: str) -> bytes:
    if path in files:
        return struct.pack("<3I", stat.S_IFREG | 0o644, len(files[path]), _MODIFIED)
    return struct.pack("<3I", stat.S_IFDIR | 0o771, 4096, _MODIFIED) if path in _FOLDERS else bytes(12)


def _receive_file(sock: socket.socket, room: int) -> bytes:
    data = bytearray()
    while True:
        kind, length = struct.unpack("<4sI", receive(sock, 8))
        if kind == b"DONE":
            return bytes(data)
        if kind != b"DATA" or length > min(_MAX_BLOCK, room - len(data)):
            sock.sendall(_block(b"FAIL", b"write failed: No space left on device"))
            raise ConnectionError("The transfer was refused.")
        data += receive(sock, length)
