"""One run for each device. The system frees the lock when its process ends, however that happens."""

import hashlib
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock

from backtrack_agent.devices.android.server import AdbServer
from backtrack_agent.errors import DeviceError


@contextmanager
def locked(server: AdbServer, serial: str) -> Iterator[None]:
    # Two adb servers on one computer can both see a device.
    identity = serial if server.is_local else f"{server.host} {serial}"
    path = Path(tempfile.gettempdir()) / f"backtrack-{hashlib.sha256(identity.encode()).hexdigest()[:16]}.lock"
    lock = filelock.FileLock(path, timeout=0, mode=0o666, thread_local=False)
    try:
        lock.acquire()
    except filelock.Timeout as error:
        raise DeviceError(f"Another run is driving {serial}. Wait for it, stop it, or use another device.") from error
    except OSError as error:
        raise DeviceError(f"Cannot lock {serial} with {path}: {error.strerror}. Remove that file.") from error
    try:
        yield
    finally:
        lock.release()
