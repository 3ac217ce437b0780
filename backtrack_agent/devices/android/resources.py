"""Looking up one string in compiled resource tables (`resources.arsc`).

The libraries for this format decode a whole table, which takes seconds for each large app. The layout is that of
Android's ResourceTypes.h.
"""

import struct
from collections.abc import Iterator, Sequence
from contextlib import suppress

_STRING_POOL, _PACKAGE, _TYPE = 0x1, 0x200, 0x201
_SPARSE, _SHORT_OFFSETS = 0x1, 0x2
_COMPLEX_ENTRY, _COMPACT_ENTRY = 0x1, 0x8
_STRING, _REFERENCES = 0x3, (0x1, 0x7)
_UTF8 = 0x100
_LONGEST_CHAIN = 4


def string_by_locale(tables: Sequence[bytes], resource: int, depth: int = 0) -> dict[str, str]:
    """A string's text for each locale: `""` is the default, and others are like `de` or `zh-CN`.

    `tables` are those of an app's base APK and its splits. One that is damaged adds nothing.
    """
    texts: dict[str, str] = {}
    for table in tables:
        with suppress(struct.error, IndexError, ValueError):
            for locale, value in _values(table, resource):
                if isinstance(value, str):
                    texts.setdefault(locale, value)
                elif depth < _LONGEST_CHAIN:
                    target = string_by_locale(tables, value, depth + 1)
                    if not locale:
                        texts = target | texts
                    elif text := target.get(locale) or target.get(""):
                        texts[locale] = text
    return texts


def _values(table: bytes, resource: int) -> Iterator[tuple[str, str | int]]:
    """The resource in each configuration: its text, or the id of the resource that it refers to."""
    (pool,) = _children(table, 0, _STRING_POOL)
    for package in _children(table, 0, _PACKAGE):
        if _number(table, package + 8) != resource >> 24:
            continue
        for chunk in _children(table, package, _TYPE):
            if table[chunk + 8] != resource >> 16 & 0xFF or (entry := _entry(table, chunk, resource & 0xFFFF)) is None:
                continue
            size, flags, data = struct.unpack_from("<HHI", table, entry)
            if flags & _COMPACT_ENTRY:
                kind = flags >> 8
            elif flags & _COMPLEX_ENTRY:
                continue
            else:
                kind, data = struct.unpack_from("<3xBI", table, entry + size)
            parts = (part.strip(b"\0").decode("latin-1") for part in struct.unpack_from("2s2s", table, chunk + 28))
            if kind == _STRING or kind in _REFERENCES:
                yield "-".join(filter(None, parts)), _string(table, pool, data) if kind == _STRING else data


def _children(table: bytes, parent: int, kind: int) -> Iterator[int]:
    header, size = struct.unpack_from("<2xHI", table, parent)
    at = parent + header
    while at < parent + size:
        found, length = struct.unpack_from("<H2xI", table, at)
        if length < 8 or at + length > len(table):
            raise ValueError("a chunk has an impossible size")
        if found == kind:
            yield at
        at += length


def _entry(table: bytes, chunk: int, index: int) -> int | None:
    header, flags, count, start = struct.unpack_from("<2xH5xB2xII", table, chunk)
    offsets = chunk + header
    if flags & _SPARSE:
        words = dict(struct.iter_unpack("<HH", table[offsets : offsets + 4 * count])).get(index, 0xFFFF)
    elif index >= count:
        return None
    elif flags & _SHORT_OFFSETS:
        (words,) = struct.unpack_from("<H", table, offsets + 2 * index)
    else:
        offset = _number(table, offsets + 4 * index)
        return None if offset == 0xFFFFFFFF else int(chunk + start + offset)
    return None if words == 0xFFFF else int(chunk + start + 4 * words)


def _string(table: bytes, pool: int, index: int) -> str:
    header, flags, start = struct.unpack_from("<2xH12xII", table, pool)
    at = pool + start + _number(table, pool + header + 4 * index)
    if not flags & _UTF8:
        (units,) = struct.unpack_from("<H", table, at)
        return table[at + 2 : at + 2 + 2 * units].decode("utf-16-le", "replace")
    # Two lengths come first, each of one byte or, with its top bit set, of two.
    for _ in range(2):
        at += 2 if table[at] & 0x80 else 1
    return table[at : table.index(0, at)].decode("utf-8", "replace")


def _number(table: bytes, at: int) -> int:
    return int(struct.unpack_from("<I", table, at)[0])
