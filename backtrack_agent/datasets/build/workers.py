"""Processes that answer numbered jobs side by side.

Each has a pipe of its own, so that all can be killed at any moment. A `ProcessPoolExecutor` waits for the jobs in
hand, and can hang if a process dies halfway through an answer.
"""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from backtrack_agent.errors import BacktrackError

Answer = TypeVar("Answer")
_SECONDS_TO_END = 30


@contextmanager
def side_by_side(
    count: int, prepare: Callable[[], Callable[[int], Answer]]
) -> Iterator[Callable[[int], Future[Answer]]]:
    """Gives a function that submits a job, once every process has run `prepare`, which must be picklable.

    Each process gets its jobs in the order of submission. An error in the block kills them all.
    """
    context = multiprocessing.get_context("spawn")  # CUDA does not survive a fork.
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    pipes: list[Connection] = []
    workers = []
    own = threading.local()

    def take_pipe() -> None:
        own.pipe = pipes.pop()

    # They end in reverse: a thread waits until its process is dead, and needs its pipe until then.
    with ExitStack() as open_pipes, ThreadPoolExecutor(count, initializer=take_pipe) as threads, ExitStack() as running:
        for _ in range(count):
            ours, theirs = context.Pipe()
            pipes.append(open_pipes.enter_context(ours))
            with theirs:
                process = context.Process(target=_serve, args=(theirs, prepare, max(1, cores // count)))
                process.start()
            workers.append((process, ours))
            open_pipes.callback(process.join)
            running.callback(process.kill)
        running.callback(threads.shutdown, wait=False, cancel_futures=True)
        for pipe in pipes:
            _ask(pipe, None)
        yield lambda job: threads.submit(lambda: _ask(own.pipe, job))
        # A killed process cannot free its semaphores, and Python warns of them.
        for _, pipe in workers:
            with suppress(OSError):
                pipe.send(None)
        for process, _ in workers:
            process.join(_SECONDS_TO_END)


def _ask(pipe: Connection, job: int | None) -> Any:
    """With no job, wait until the process is ready."""
    try:
        if job is not None:
            pipe.send(job)
        answer = pipe.recv()
    except (EOFError, OSError) as error:
        raise BacktrackError("A worker died, perhaps for lack of memory. Resume with fewer --workers.") from error
    if isinstance(answer, BacktrackError):
        raise answer
    return answer


def _serve(pipe: Connection, prepare: Callable[[], Callable[[int], object]], cores: int) -> None:
    # Ctrl-C reaches every process of the terminal, and the main one deals with it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.setdefault("OMP_NUM_THREADS", str(cores))
    # The pipe fails once the main process is gone.
    with suppress(EOFError, BrokenPipeError, ConnectionResetError):
        try:
            work = prepare()
            pipe.send(None)
            while (job := pipe.recv()) is not None:
                pipe.send(work(job))
        except BacktrackError as error:
            pipe.send(error)
