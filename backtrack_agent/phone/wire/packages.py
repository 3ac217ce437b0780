"""What the package manager says about launcher activities, and the resource tables that hold their labels."""

import struct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

_LABEL_ID = 0x7F010000


@dataclass(frozen=True)
class LauncherActivity:
    package: str
    label: str | Mapping[str, str]
    """Text in the manifest, or a resource's text by locale: `""` is the default, and others are like `zh-CN`."""
    activity: str = "MainActivity"

    @property
    def apk(self) -> str:
        return f"/data/app/~~virtual==/{self.package}-{self.activity}==/base.apk"


def describe_activities(activities: Sequence[LauncherActivity], brief: bool) -> str:
    """The output of `cmd package query-activities`, which gives a label's resource id but not its text."""
    lines = [f"{len(activities)} activities found:"]
    for number, one in enumerate(activities):
        lines += [f"  Activity #{number}:", "    priority=0 preferredOrder=0 match=0x108000 specificIndex=-1"]
        if brief:
            lines.append(f"    {one.package}/.{one.activity}")
            continue
        resource, text = (0, one.label) if isinstance(one.label, str) else (_LABEL_ID, "null")
        lines += [
            "    ActivityInfo:",
            f"      name={one.package}.{one.activity}",
            f"      packageName={one.package}",
            "      labelRes=0x0 nonLocalizedLabel=null icon=0x7f020000 banner=0x0",
            "      ApplicationInfo:",
            f"        name={one.package}.Application",
            f"        packageName={one.package}",
            f"        labelRes=0x{resource:x} nonLocalizedLabel={text} icon=0x7f020000 banner=0x0",
            f"        sourceDir={one.apk}",
        ]
    return "\n".join(lines)


def resource_table(labels: Mapping[str, str]) -> bytes:
    """A `resources.arsc` with one string resource, in each of its locales."""
    texts, offsets, types = b"", b"", b""
    for index, (locale, label) in enumerate(labels.items()):
        offsets += struct.pack("<I", len(texts))
        encoded = label.encode("utf-16-le")
        texts += struct.pack("<H", len(encoded) // 2) + encoded + bytes(2)
        language, _, region = locale.encode().partition(b"-")
        config = struct.pack("<II2s2s52x", 64, 0, language, region)
        entry = struct.pack("<IHHIHBBI", 0, 8, 0, 0, 8, 0, 3, index)
        types += _chunk(0x201, struct.pack("<BBHII", 1, 0, 0, 1, 88) + config, entry)
    pool = _chunk(0x1, struct.pack("<5I", len(labels), 0, 0, 28 + len(offsets), 0), offsets + texts)
    return _chunk(0x2, struct.pack("<I", 1), pool + _chunk(0x200, struct.pack("<I276x", 0x7F), types))


def _chunk(kind: int, header: bytes, body: bytes) -> bytes:
    body += bytes(-len(body) % 4)
    return struct.pack("<HHI", kind, 8 + len(header), 8 + len(header) + len(body)) + header + body
