"""Where the adb server is."""

import os
import re
from dataclasses import dataclass

from backtrack_agent.errors import InputError

_DEFAULT_PORT = "5037"


@dataclass(frozen=True)
class AdbServer:
    host: str
    port: int

    @classmethod
    def from_environment(cls) -> "AdbServer":
        """Call this before adbutils is imported, which crashes on a port that is not a number."""
        port = os.environ.get("ANDROID_ADB_SERVER_PORT", _DEFAULT_PORT).strip()
        if not re.fullmatch("[0-9]{1,5}", port) or not 0 < int(port) < 65536:
            raise InputError(f"ANDROID_ADB_SERVER_PORT is {port!r}. Set it to a port number, or unset it.")
        return cls(os.environ.get("ANDROID_ADB_SERVER_HOST") or "127.0.0.1", int(port))

    @property
    def is_local(self) -> bool:
        return self.host in ("127.0.0.1", "localhost")

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"
