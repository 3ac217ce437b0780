"""Reading a pickle of plain values, NumPy arrays and torch tensors without running anything that it names.

Every global is replaced by a stand-in from this file. Torch's own loader for a tensor's bytes would unpickle them
again with no restriction, so tensors are dropped.
"""

import pickle
import struct
from pathlib import Path
from typing import Any

from backtrack_agent.errors import InputError

_CODES = {"f2": "e", "f4": "f", "f8": "d", "i4": "i", "i8": "q"}


class _Dtype:
    def __init__(self, name: str, *flags: object) -> None:
        self.name, self.order = name, "<"

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.order = ">" if state[1] == ">" else "<"

    def unpack(self, data: bytes) -> list[float]:
        if self.name not in _CODES:
            raise ValueError(f"an array of type {self.name} holds no plain numbers")
        code = _CODES[self.name]
        return list(struct.unpack_from(f"{self.order}{len(data) // struct.calcsize(code)}{code}", data))


class Array:
    """A NumPy array, decoded when it is needed."""

    def __init__(self, *empty: object) -> None:
        self._parts: tuple[Any, ...] = ()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._parts = state[-4:]

    def flat(self) -> list[float]:
        """Its numbers, row after row."""
        shape, dtype, by_column, data = self._parts
        values: list[float] = dtype.unpack(data)
        if by_column and len(shape) == 2:
            return [value for row in range(shape[0]) for value in values[row :: shape[0]]] if values else []
        return values


def _from_buffer(data: bytes, dtype: _Dtype, shape: tuple[int, ...], order: str, *axes: object) -> Array:
    array = Array()
    array.__setstate__((shape, dtype, order == "F", data))
    return array


def _scalar(dtype: _Dtype, data: bytes) -> float:
    return dtype.unpack(data)[0]


def _latin_1(text: str, codec: str = "") -> bytes:
    return text.encode("latin-1")


def _no_bytes() -> bytes:
    return b""


def _dropped(*arguments: object) -> None:
    return None


_STAND_INS: dict[str, object] = {
    "numpy.ndarray": Array,
    "numpy.dtype": _Dtype,
    "numpy.core.multiarray._reconstruct": Array,
    "numpy.core.multiarray.scalar": _scalar,
    "numpy.core.numeric._frombuffer": _from_buffer,
    "torch._utils._rebuild_tensor_v2": _dropped,
    "torch.storage._load_from_bytes": _dropped,
    "collections.OrderedDict": dict,
    "_codecs.encode": _latin_1,
    "__builtin__.bytes": _no_bytes,
}


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        full_name = f"{module}.{name}".replace("numpy._core.", "numpy.core.")
        if full_name not in _STAND_INS:
            raise InputError(
                f"It asks to run {full_name[:80]}, and a data file may not run code. Get it again from its authors."
            )
        return _STAND_INS[full_name]


def load(path: Path) -> Any:
    try:
        with path.open("rb") as file:
            return _Unpickler(file).load()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except (pickle.UnpicklingError, EOFError, MemoryError, ValueError, TypeError, LookupError, AttributeError) as error:
        raise InputError(f"{path} is not a whole pickle of Auto-UI episodes. Download it again.") from error
