"""Spreading cases over the processes of a launcher, and over threads."""

import os
from collections.abc import Callable, Generator, Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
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

    @property
    def waits(self) -> bool:
        """Whether this is the first of several, which gathers the others' results."""
        return self.index == 0 and self.count > 1

    def takes(self, place: int) -> bool:
        return place % self.count == self.index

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


def join_the_others(shard: Shard, config: AgentConfig, out: Path | None) -> None:
    """As one of several processes, insist on a shared folder and take this process's GPU."""
    if out is None:
        raise InputError("Several processes need one folder that all of them can reach. Name it with --out.")
    if not all_served(config):
        use_own_gpu(shard)


def use_own_gpu(shard: Shard) -> None:
    if find_spec("torch"):
        import torch

        if torch.cuda.is_available():
            torch.cuda.set_device(shard.local_index % torch.cuda.device_count())


def work_through(
    items: Iterable[Item], open_worker: Callable[[int], AbstractContextManager[Callable[[Item], Result]]], count: int
) -> Generator[Result, None, None]:
    """Give each item to the next free worker, and yield the results as they come.

    A worker is opened when it is first needed, and keeps to one thread, as a browser's driver has to.
    """
    if count == 1:
        with open_worker(0) as work:
            yield from map(work, items)
        return
    waiting: Queue[Item | None] = Queue()
    finished: Queue[Result | BaseException] = Queue()

    def serve(number: int) -> None:
        try:
            with open_worker(number) as work:
                while (item := waiting.get()) is not None:
                    finished.put(work(item))
        except BaseException as error:
            finished.put(error)

    def collect() -> Result:
        if isinstance(result := finished.get(), BaseException):
            raise result
        return result

    threads: list[Thread] = []
    try:
        for item in items:
            if len(threads) < count:
                # A pool's threads would hold up Ctrl-C until their cases end.
                threads.append(Thread(target=serve, args=(len(threads),), daemon=True))
                threads[-1].start()
            else:
                yield collect()
            waiting.put(item)
        for _ in threads:
            yield collect()
    finally:
        for _ in threads:
            waiting.put(None)
    for thread in threads:
        thread.join()
    if not finished.empty():
        collect()  # A worker failed as it was opened or closed.
