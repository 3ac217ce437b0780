"""TFRecord files of `tf.train.Example`s, read without TensorFlow."""

import gzip
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path

from backtrack_agent.errors import InputError

_LARGEST_RECORD = 256_000_000
_FIXED_WIDTHS = {1: 8, 5: 4}


def records(path: Path) -> Iterator[bytes]:
    """Stream a plain or gzipped file. The gzip checksum is verified; the records' own are not."""
    try:
        with path.open("rb") as raw:
            zipped = raw.read(3) == b"\x1f\x8b\x08"
        with gzip.open(path) if zipped else path.open("rb") as file:
            while header := file.read(12):
                length = int.from_bytes(header[:8], "little")
                if length > _LARGEST_RECORD:
                    raise InputError(f"{path} is not a TFRecord file. Give one of AITW's shards.")
                record = file.read(length)
                if len(header) < 12 or len(file.read(4)) < 4:
                    raise EOFError
                yield record
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path} is cut short or damaged. Download it again.") from error


class Example:
    """Features by name, each decoded when it is asked for. A missing one raises `KeyError`."""

    def __init__(self, record: bytes) -> None:
        self._lists: dict[str, memoryview] = {}
        for features in _values(memoryview(record)):
            for entry in _values(features):
                parts = dict(_fields(entry))
                self._lists[str(parts[1], "utf-8")] = next(_values(parts.get(2, entry[:0])), entry[:0])

    def __contains__(self, name: str) -> bool:
        return name in self._lists

    def blob(self, name: str) -> memoryview:
        return list(_values(self._lists[name]))[0]  # noqa: RUF015 - an empty list should raise IndexError

    def texts(self, name: str) -> list[str]:
        return [str(value, "utf-8", "replace") for value in _values(self._lists[name])]

    def floats(self, name: str) -> list[float]:
        data = b"".join(_values(self._lists[name]))
        return list(struct.unpack_from(f"<{len(data) // 4}f", data))

    def integer(self, name: str) -> int:
        return _varint(self.blob(name), 0)[0]


def _values(message: memoryview) -> Iterator[memoryview]:
    return (value for _, value in _fields(message))


def _fields(message: memoryview) -> Iterator[tuple[int, memoryview]]:
    """The number and the bytes of each field of a protocol buffer."""
    at = 0
    while at < len(message):
        tag, at = _varint(message, at)
        wire_type = tag & 7
        if wire_type == 2:
            length, at = _varint(message, at)
        elif wire_type == 0:
            length = _varint(message, at)[1] - at
        elif wire_type in _FIXED_WIDTHS:
            length = _FIXED_WIDTHS[wire_type]
        else:
            raise ValueError("a record is not a tf.train.Example")
        if at + length > len(message):
            raise ValueError("a record is cut short")
        yield tag >> 3, message[at : at + length]
        at += length


def _varint(data: memoryview, at: int) -> tuple[int, int]:
    value = 0
    for shift in range(0, 70, 7):
        byte = data[at]
        at += 1
        value |= (byte & 0x7F) << shift
        if byte < 0x80:
            return value, at
    raise ValueError("a record is not a tf.train.Example")
