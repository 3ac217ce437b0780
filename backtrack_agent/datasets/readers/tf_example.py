"""TFRecord files of `tf.train.Example`s, read without TensorFlow."""

import gzip
import zlib
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from backtrack_agent.errors import InputError

_LARGEST_RECORD = 256_000_000
_SCHEMA = """
name: "backtrack_example.proto" package: "backtrack" syntax: "proto3"
message_type { name: "Bytes" field { name: "value" number: 1 label: LABEL_REPEATED type: TYPE_BYTES } }
message_type { name: "Floats" field { name: "value" number: 1 label: LABEL_REPEATED type: TYPE_FLOAT } }
message_type { name: "Integers" field { name: "value" number: 1 label: LABEL_REPEATED type: TYPE_INT64 } }
message_type {
  name: "Feature"
  field { name: "bytes" number: 1 type_name: "Bytes" }
  field { name: "floats" number: 2 type_name: "Floats" }
  field { name: "integers" number: 3 type_name: "Integers" }
}
message_type {
  name: "Features"
  field { name: "feature" number: 1 label: LABEL_REPEATED type_name: "FeatureEntry" }
  nested_type {
    name: "FeatureEntry" options { map_entry: true }
    field { name: "key" number: 1 type: TYPE_STRING }
    field { name: "value" number: 2 type_name: "Feature" }
  }
}
message_type { name: "Example" field { name: "features" number: 1 type_name: "Features" } }
"""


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


@cache
def _message_types() -> tuple[Any, type[Exception]]:
    """The message's class, and the error for bytes that are not one."""
    from google.protobuf import descriptor_pb2, message, message_factory, text_format

    schema = text_format.Parse(_SCHEMA, descriptor_pb2.FileDescriptorProto())
    return message_factory.GetMessages([schema])["backtrack.Example"], message.DecodeError


class Example:
    """Features by name. A list that is missing is empty; a single value that is missing raises `KeyError`."""

    def __init__(self, record: bytes) -> None:
        example, undecodable = _message_types()
        try:
            self._features = example.FromString(record).features.feature
        except undecodable as error:
            raise ValueError("it is not a tf.train.Example") from error

    def blob(self, name: str) -> bytes:
        return bytes(self._one(name, self._features[name].bytes.value))

    def text(self, name: str) -> str:
        return self.blob(name).decode("utf-8", "replace")

    def integer(self, name: str) -> int:
        return int(self._one(name, self.integers(name)))

    def texts(self, name: str) -> list[str]:
        return [value.decode("utf-8", "replace") for value in self._features[name].bytes.value]

    def floats(self, name: str) -> list[float]:
        return list(self._features[name].floats.value)

    def integers(self, name: str) -> list[int]:
        return list(self._features[name].integers.value)

    @staticmethod
    def _one(name: str, values: Sequence[Any]) -> Any:
        if not values:
            raise KeyError(name)
        return values[0]
