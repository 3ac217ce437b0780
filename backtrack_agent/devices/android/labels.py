"""A device's launcher activities, with the labels that it shows for them."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass

from pydantic import TypeAdapter, ValidationError

from backtrack_agent.devices.android.link import BadRead, Link
from backtrack_agent.devices.android.resources import string_by_locale
from backtrack_agent.devices.clock import Clock
from backtrack_agent.errors import DeviceError

LAUNCHER_INTENT = ("-a", "android.intent.action.MAIN", "-c", "android.intent.category.LAUNCHER")
# Tables come to hundreds of megabytes on a full phone, so what they gave is kept there for later connections.
_CACHE = "/data/local/tmp/backtrack-labels-v1.json"
_CACHED = TypeAdapter(dict[str, dict[str, str]])
_READING_SECONDS = 20.0
_COMPONENT = re.compile(r"ActivityInfo:\s+name=([\w.$]+)\s+packageName=([A-Za-z][\w.]*)")
_LABEL = re.compile(r"labelRes=0x([0-9a-f]+) nonLocalizedLabel=(.*?) icon=0x")
_BASE_APK = re.compile(r"\bsourceDir=(/\S+)")
_LANGUAGE_SPLIT = re.compile(r"/[^\s,\[]+/split_config\.[a-z]{2}\.apk")


@dataclass(frozen=True)
class LauncherActivity:
    package: str
    activity: str
    labels: tuple[str, ...]
    """The one that the device shows, then its translations. Empty if it could not be read."""


@dataclass(frozen=True)
class _Resource:
    id: int
    apks: tuple[str, ...]
    """Their folder is another after each update."""

    @property
    def key(self) -> str:
        return " ".join((hex(self.id), *self.apks))


def launcher_activities(link: Link, clock: Clock) -> list[LauncherActivity]:
    """Labels that take too long to read are left for the next call."""
    listed = link.read("list the apps", lambda: _query(link))
    resources = {label for label in listed.values() if isinstance(label, _Resource)}
    texts = _texts(link, clock, resources) if resources else {}
    locale = link.read("read the language", lambda: _locale(link)) if resources else ""
    return [
        LauncherActivity(*component, _tidy([label] if isinstance(label, str) else _by_fit(texts[label.key], locale)))
        for component, label in listed.items()
    ]


def _query(link: Link) -> dict[tuple[str, str], str | _Resource]:
    output = link.shell("cmd", "package", "query-activities", *LAUNCHER_INTENT).decode(errors="replace")
    blocks = ((_COMPONENT.search(block), block) for block in re.split(r"Activity #\d+:", output))
    if not (listed := {(found[2], found[1]): _label(block) for found, block in blocks if found}):
        raise BadRead("`cmd package` listed none (it needs Android 7 or later)")
    return listed


def _label(block: str) -> str | _Resource:
    """The first that is set, of the intent filter's label, the activity's and the application's."""
    for resource, text in _LABEL.findall(block):
        if text != "null":
            return str(text)
        if resource != "0":
            apks = _BASE_APK.findall(block) + _LANGUAGE_SPLIT.findall(block)
            return _Resource(int(resource, 16), tuple(dict.fromkeys(apks)))
    return ""


def _texts(link: Link, clock: Clock, resources: set[_Resource]) -> dict[str, dict[str, str]]:
    """Each resource's text by locale, under its key."""
    cached: dict[str, dict[str, str]] = {}
    with suppress(ValidationError):
        cached = _CACHED.validate_json(link.read_file(_CACHE))
    deadline = clock.now() + _READING_SECONDS

    def read(resource: _Resource) -> dict[str, str] | None:
        if resource.key in cached or clock.now() >= deadline:
            return cached.get(resource.key)
        tables = [link.shell_if_possible("unzip", "-p", apk, "resources.arsc") for apk in resource.apks]
        return None if None in tables else string_by_locale(list(filter(None, tables)), resource.id)

    with ThreadPoolExecutor(4) as pool:
        found = {resource.key: texts for resource, texts in zip(resources, pool.map(read, resources), strict=True)}
    if (known := {key: texts for key, texts in found.items() if texts is not None}) != cached:
        with suppress(DeviceError):
            link.write_file(_CACHE, _CACHED.dump_json(known))
    return {key: texts or {} for key, texts in found.items()}


def _locale(link: Link) -> str:
    """Such as `zh-Hans-CN`. The first property is unset until the user changes the language."""
    chosen = link.shell("getprop", "persist.sys.locale").strip()
    return (chosen or link.shell("getprop", "ro.product.locale").strip()).decode(errors="replace")


def _by_fit(texts: dict[str, str], locale: str) -> list[str]:
    language, region = locale.partition("-")[0], locale.rpartition("-")[2]
    # The default is nearly always American English, and `en-XA` is gibberish for testing layouts.
    related = [] if language == "en" else [other for other in texts if other.startswith(f"{language}-")]
    return [texts[key] for key in (f"{language}-{region}", language, *related, "", *texts) if key in texts]


def _tidy(labels: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (" ".join(label.split()) for label in labels))))
