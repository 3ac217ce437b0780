"""Spreading episodes over the processes of a launcher, and over threads that share a served model."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from queue import Queue
from threading import Thread
from typing import TypeVar

from backtrack_agent.agent.config import AgentConfig
from backtrack_agent.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Shard:
    index: int = 0
    count: int = 1
    local_index: int = 0
    """Its place among this machine's processes, which is also its GPU."""

    @classmethod
    def of_this_process(cls) -> "Shard":
        """As `accelerate launch` and `torchrun` announce it. The processes share a folder and nothing else."""
        try:
            shard = cls(*(int(os.environ.get(name, usual)) for name, usual in _VARIABLES))
        except ValueError:
            shard = None
        if shard is None or not 0 <= shard.index < shard.count:
            raise InputError(
                "RANK and WORLD_SIZE do not name a shard. Set RANK from 0 to WORLD_SIZE - 1, or unset both."
            )
        return shard


_VARIABLES = (("RANK", 0), ("WORLD_SIZE", 1), ("LOCAL_RANK", 0))


def all_served(config: AgentConfig) -> bool:
    """Whether every role's model is on a server, which can take several requests at a time."""
    roles = (config.generator, *(role for role in (config.judger, config.reflector) if role.enabled))
    return all((role.model or config.model).base_url for role in roles)


def use_own_gpu(shard: Shard) -> None:
    if find_spec("torch"):
        import torch

        if torch.cuda.is_available():
            torch.cuda.set_device(shard.local_index % torch.cuda.device_count())


def work_through(
    items: Iterable[Item], workers: Sequence[Callable[[Item], Result]], keep: Callable[[Result], None]
) -> None:
    """Give each item to the next free worker. Items are read, and results kept, on the calling thread."""
    if len(workers) == 1:
        for item in items:
            keep(workers[0](item))
        return
    finished: Queue[tuple[int, Result | BaseException]] = Queue()
    free = list(range(len(workers)))

    def work(worker: int, item: Item) -> None:
        try:
            finished.put((worker, workers[worker](item)))
        except BaseException as error:
            finished.put((worker, error))

    def collect() -> None:
        worker, result = finished.get()
        if isinstance(result, BaseException):
            raise result
        free.append(worker)
        keep(result)

    for item in items:
        if not free:
            collect()
        # A pool's threads would hold up Ctrl-C until their episodes end.
        Thread(target=work, args=(free.pop(), item), daemon=True).start()
    while len(free) < len(workers):
        collect()
