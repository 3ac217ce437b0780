"""Stamps of weight files, so that results from before and after a retraining are never mixed."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from backtrack_agent.errors import InputError
from backtrack_agent.models.local.manifest import MANIFEST_FILE

Stamp = Sequence[object]
"""A file's name, size, time and digest. A full model's files have no digest, and nor has what 0.1.0 stored."""

_MOST_BYTES_READ = 2**30


def stamp_of_folder(folder: Path) -> list[Stamp]:
    patterns = (MANIFEST_FILE, "*.safetensors", "*/*.safetensors")
    return [_stamp(file) for pattern in patterns for file in sorted(folder.glob(pattern))]


def same_weights(one: object, other: object) -> bool:
    """Takes two lists of stamps. Files go by their content where both sides know it, and else by their time."""
    if not isinstance(one, list) or not isinstance(other, list) or len(one) != len(other):
        return False
    return all(
        lasting(a) == lasting(b) if len(a) == len(b) else tuple(a[:3]) == tuple(b[:3])
        for a, b in zip(one, other, strict=True)
    )


def lasting(stamp: Stamp) -> Stamp:
    """Without the time, where there is a digest. That much is the same for a copy."""
    return (*stamp[:2], stamp[-1])


def _stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
        stamp = (path.name, status.st_size, int(status.st_mtime))
        if status.st_size > _MOST_BYTES_READ:
            return stamp
        with path.open("rb") as file:
            return (*stamp, hashlib.file_digest(file, "sha256").hexdigest()[:16])
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the model's folder.") from error
