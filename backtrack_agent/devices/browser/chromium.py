"""Finding Chromium and Playwright, and checking the address that a device is given."""

import os
import shutil
from importlib.util import find_spec
from urllib.parse import urlsplit

from backtrack_agent.errors import DeviceError, InputError, missing_extra

PATH_VARIABLE = "BACKTRACK_CHROMIUM"
_WINDOWLESS = "chromium-headless-shell"
_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_DEFAULT_PORTS = {"http": 80, "https": 443}


def require_playwright() -> None:
    if find_spec("playwright") is None:
        raise missing_extra("web", "A browser device")


def find_chromium(headless: bool = True) -> str:
    """The program that `BACKTRACK_CHROMIUM` names, or else the lightest suitable one on PATH."""
    if named := os.environ.get(PATH_VARIABLE):
        if found := shutil.which(named):
            return found
        raise InputError(f"{PATH_VARIABLE} is {named!r}, which is not a program. Set it to Chromium's path.")
    for program in (_WINDOWLESS, *_PROGRAMS) if headless else _PROGRAMS:
        if found := shutil.which(program):
            return found
    raise DeviceError(
        f"There is no Chromium on PATH. Install it (on Debian, `apt install chromium`), or set {PATH_VARIABLE} to the "
        "path of Chromium or Chrome."
    )


def origin_of(url: str) -> str:
    """The scheme, host and port as a browser writes them, or an empty string if it is not a web address."""
    try:
        parts = urlsplit(url)
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        return ""
    if parts.scheme not in _DEFAULT_PORTS or not host or any(map(str.isspace, host)):
        return ""
    host = f"[{host}]" if ":" in host else host
    return f"{parts.scheme}://{host}" + ("" if port in (None, _DEFAULT_PORTS[parts.scheme]) else f":{port}")


def host_and_port(origin: str) -> str:
    parts = urlsplit(origin)
    return parts.netloc if parts.port else f"{parts.netloc}:{_DEFAULT_PORTS[parts.scheme]}"


def checked_origin(url: str, what: str, example: str) -> str:
    if not origin_of(url):
        raise InputError(f"{what} needs an address that begins with http:// or https://, as in {example}.")
    if urlsplit(url).username is not None:
        raise InputError(f"{what} has a login in its address, which would go into the run's log. Leave it out.")
    return origin_of(url)
