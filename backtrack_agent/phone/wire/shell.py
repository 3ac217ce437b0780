"""The phone's shell: quoting, `;`, `&&`, `||`, pipes and `$?`. Nothing here runs on the computer."""

import re
import shlex
import socket
from collections.abc import Iterator

from backtrack_agent.phone.wire.commands import Commands, Result
from backtrack_agent.phone.wire.handset import Handset

_PIECE = re.compile(r"""'[^']*'|"(?:\\.|[^"\\])*"|\\.|&&|\|\||\d?>\s*(?:/dev/null|&\d)|\$\?|.""", re.DOTALL)
_OPERATORS = (";", "\n", "&&", "||", "|")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")


def serve_shell(handset: Handset, line: str, sock: socket.socket) -> None:
    if not line.strip():
        sock.sendall(b"The virtual phone has no interactive shell. Give a command.\n")
        return
    commands, status, piped, skip = Commands(handset, sock), 0, b"", False
    for pieces, operator in _split(line):
        if not skip:
            result = _run(commands, pieces, status, piped)
            status, piped = result.status, result.output if operator == "|" else b""
            if operator != "|":
                sock.sendall(result.output)
        if operator != "|":
            skip = (operator == "&&" and status != 0) or (operator == "||" and status == 0)


def _split(line: str) -> Iterator[tuple[list[str], str]]:
    """Each command's pieces, with quotes still on, and the operator after it."""
    pieces: list[str] = []
    for piece in _PIECE.findall(line):
        if piece in _OPERATORS:
            yield pieces, piece
            pieces = []
        elif not re.fullmatch(r"2>\s*/dev/null|\d?>\s*&\d", piece):
            pieces.append(piece)
    yield pieces, ";"


def _run(commands: Commands, pieces: list[str], status: int, stdin: bytes) -> Result:
    expanded = (piece if piece.startswith("'") else piece.replace("$?", str(status)) for piece in pieces)
    try:
        words = shlex.split("".join(expanded))
    except ValueError:
        return Result.of("/system/bin/sh: no closing quote", 1)
    while words and _ASSIGNMENT.match(words[0]):
        del words[0]
    return commands.run(words, stdin) if words else Result(b"", status)
