"""The emulator console's protocol, as far as snapshots need it."""

import socket
from pathlib import Path

from backtrack_agent.phone.system import PhoneSnapshot
from backtrack_agent.phone.wire.handset import Handset

_HELP = "Android Console: type 'help' for a list of commands"
_UNKNOWN = "KO: unknown command, try 'help'"


class Console:
    """With a `token_file`, a client must first send the token that the file holds."""

    def __init__(self, handset: Handset, token_file: Path | None = None) -> None:
        self._handset, self._token_file = handset, token_file
        self._token = token_file.read_text(encoding="utf-8").strip() if token_file else ""
        self.snapshots: dict[str, PhoneSnapshot] = {}
        self.read_only = False
        """As an emulator started with `-read-only`, which refuses to touch snapshots."""

    def serve(self, sock: socket.socket) -> None:
        allowed = not self._token
        challenge = [
            "Android Console: Authentication required",
            "Android Console: type 'auth <auth_token>' to authenticate",
            "Android Console: you can find your <auth_token> in ",
            f"'{self._token_file}'",
        ]
        _send(sock, [_HELP, "OK"] if allowed else [*challenge, "OK"])
        with sock.makefile("rb") as file:
            while line := file.readline(4096):
                match line.decode(errors="replace").strip().split(maxsplit=3):
                    case ["quit" | "exit"]:
                        return
                    case ["auth", *token]:
                        allowed = not self._token or token == [self._token]
                        _send(sock, [_HELP, "OK"] if allowed else ["KO: authentication token does not match"])
                    case [_, *_] as words:
                        _send(sock, self._run(words) if allowed else [_UNKNOWN])

    def _run(self, words: list[str]) -> list[str]:
        match words:
            case ["ping"]:
                return ["I am alive!", "OK"]
            case ["help"]:
                return ["avd name", "avd snapshot list|save NAME|load NAME|delete NAME", "ping", "quit", "OK"]
            case ["avd", "name"]:
                return ["virtual", "OK"]
            case ["avd", "snapshot", "list"] if not self.snapshots:
                return ["There is no snapshot available.", "OK"]
            case ["avd", "snapshot", "list"]:
                rows = (f"--        {name}  1M 2024-01-01 00:00:00   00:00:00.000" for name in list(self.snapshots))
                return [
                    "List of snapshots present on all disks:",
                    "ID        TAG  VM SIZE  DATE  VM CLOCK",
                    *rows,
                    "OK",
                ]
            case ["avd", "snapshot", "save" | "load" | "del" | "delete" as verb, name]:
                return self._snapshot(verb, name)
        return [_UNKNOWN]

    def _snapshot(self, verb: str, name: str) -> list[str]:
        if self.read_only:
            return [f'KO: Snapshot {verb} is disabled because "-read-only" was specified']
        with self._handset.lock:
            if verb == "save":
                self.snapshots[name] = self._handset.phone.save()
            elif verb != "load":
                self.snapshots.pop(name, None)
            elif name in self.snapshots:
                self._handset.phone.load(self.snapshots[name])
                self._handset.drop_link()
            else:
                return [f"KO: The device does not have the requested snapshot '{name}'", "KO: Snapshot load failure"]
        return ["OK"]


def _send(sock: socket.socket, lines: list[str]) -> None:
    sock.sendall("".join(f"{line}\r\n" for line in lines).encode())
