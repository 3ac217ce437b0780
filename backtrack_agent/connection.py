"""From a device's name to a `Device`."""

import os
import re
from typing import TYPE_CHECKING

from backtrack_agent.devices.android.server import AdbServer
from backtrack_agent.errors import InputError
from backtrack_agent.textfiles import expanded, from_system

if TYPE_CHECKING:
    from backtrack_agent.devices.android.link import Timeouts
    from backtrack_agent.devices.browser.settings import BrowserSettings
    from backtrack_agent.devices.protocol import Device
    from backtrack_agent.phone.system import Phone
    from backtrack_agent.phone.wire.device import VirtualDevice
    from backtrack_agent.phone.wire.faults import WireFaults

_BROWSER_KINDS = ("web", "mobilegym")


def connect(
    device: str | None = None, *, task: str | None = None, browser: "BrowserSettings | None" = None
) -> "Device":
    """Connect to a device. Close it afterwards, or use it in a `with` statement.

    `device` is an adb serial, `HOST:PORT`, `virtual`, `virtual:SEED`, `recorded:DIR`, `web:URL` or `mobilegym:URL`.
    Left out, it is `ANDROID_SERIAL`, or else the only device attached. `task` picks the first page of a recorded app.
    `browser` is a config's section of that name, for the last two kinds.
    """
    if device is not None and not device.strip():
        raise InputError("The device's name is empty. Give a serial, `virtual` or `recorded:DIR`, or leave it out.")
    kind, colon, argument = (device or "").partition(":")
    if kind == "virtual":
        return _connect_virtual(argument if colon else "0")
    if kind == "recorded":
        if not argument:
            raise InputError("A recorded app needs its folder. Give --device recorded:DIR.")
        from backtrack_agent.datasets.recordings import open_recording

        return open_recording(expanded(argument), task and from_system(task, "The task"))
    if kind in _BROWSER_KINDS:
        return _connect_browser(kind, argument, browser)

    server = AdbServer.from_environment()
    from backtrack_agent.devices.android.adb import find_serial
    from backtrack_agent.devices.android.driver import AndroidDevice

    return AndroidDevice(server, find_serial(server, device or os.environ.get("ANDROID_SERIAL") or None))


def is_adb_device(device: str | None) -> bool:
    """Whether `connect` would look for this device on an adb server."""
    return (device or "").partition(":")[0] not in ("virtual", "recorded", *_BROWSER_KINDS)


def is_browser_device(device: str | None) -> bool:
    return (device or "").partition(":")[0] in _BROWSER_KINDS


def connect_phone(
    phone: "Phone", *, faults: "WireFaults | None" = None, timeouts: "Timeouts | None" = None
) -> "VirtualDevice":
    """Serve a virtual phone on loopback and drive it with the Android driver, which waits by the phone's clock."""
    # No adb server is used here, but importing adbutils reads its address.
    AdbServer.from_environment()
    from backtrack_agent.phone.wire.device import VirtualDevice

    return VirtualDevice(phone, faults, timeouts)


def _connect_virtual(seed: str) -> "Device":
    if not re.fullmatch(r"-?[0-9]{1,18}", seed):
        raise InputError(f"The virtual phone's seed is {seed!r}. Give a whole number, as in virtual:7.")
    from backtrack_agent.devices.clock import RealClock
    from backtrack_agent.phone.system import Phone

    return connect_phone(Phone(int(seed), RealClock()))


def _connect_browser(kind: str, url: str, settings: "BrowserSettings | None") -> "Device":
    from backtrack_agent.devices.browser.chromium import require_playwright

    require_playwright()
    from backtrack_agent.devices.browser.mobilegym import MobileGymDevice
    from backtrack_agent.devices.browser.settings import BrowserSettings
    from backtrack_agent.devices.browser.web import WebDevice

    return (WebDevice if kind == "web" else MobileGymDevice)(url, settings or BrowserSettings())
