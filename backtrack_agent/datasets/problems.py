"""Counting and naming the records that a reader had to skip."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from json import JSONDecodeError

from backtrack_agent.errors import InputError

_MOST_NAMED = 200


@dataclass
class Problems:
    count: int = 0
    named: list[str] = field(default_factory=list)
    """The first few, each as `where: what`."""

    def add(self, where: object, what: str) -> None:
        line = f"{where}: {what}"
        if len(self.named) < _MOST_NAMED:
            # A page that is read again reports its fault again.
            if line in self.named:
                return
            self.named.append(line)
        self.count += 1

    def extend(self, other: "Problems") -> None:
        self.count += other.count
        self.named.extend(other.named[: _MOST_NAMED - len(self.named)])

    @contextmanager
    def skipping(self, where: object) -> Iterator[None]:
        """Leave the block, and note why, if the record that it reads is not of the expected shape."""
        try:
            yield
        except InputError as error:
            self.add(where, str(error))
        except OSError as error:
            self.add(where, str(error.strerror))
        except JSONDecodeError as error:
            self.add(where, f"not valid JSON ({error.msg}, column {error.colno})")
        except KeyError as error:
            self.add(where, f"expected the key {error}")
        except (TypeError, ValueError, IndexError, AttributeError, OverflowError, RecursionError) as error:
            self.add(where, f"not in the expected form ({str(error)[:120]})")
