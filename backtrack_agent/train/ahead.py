"""Preparing passes in other processes, so that a GPU does not wait for pages to be read and tokenized."""

import multiprocessing
import os
from collections.abc import Callable, Iterator, Sequence
from typing import Generic, TypeVar

from torch.utils.data import DataLoader, Dataset

from backtrack_agent.errors import BacktrackError, InputError

Item = TypeVar("Item")
Result = TypeVar("Result")


def prepared_ahead(prepare: Callable[[Item], Result], items: Sequence[Item], workers: int) -> Iterator[Result]:
    """`map`, in order. The workers are forked, and may not touch a GPU."""
    if not workers:
        yield from map(prepare, items)
        return
    if "fork" not in multiprocessing.get_all_start_methods():
        raise InputError("This system cannot fork processes. Take `workers` out of the recipe.")
    # The tokenizer's threads do not survive a fork, and each worker would say so.
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
    work = _Work(prepare, items)
    for result in DataLoader(work, None, num_workers=workers, collate_fn=_as_it_is, multiprocessing_context="fork"):
        if isinstance(result, BacktrackError):
            raise result
        yield result


class _Work(Dataset[Result | BacktrackError], Generic[Item, Result]):
    def __init__(self, prepare: Callable[[Item], Result], items: Sequence[Item]) -> None:
        self._prepare, self._items = prepare, items

    def __len__(self) -> int:
        return len(self._items)

    def __getitem__(self, index: int) -> Result | BacktrackError:
        try:
            return self._prepare(self._items[index])
        except BacktrackError as error:
            # Raised here, it would reach the user inside a traceback.
            return error


def _as_it_is(result: Result) -> Result:
    return result
