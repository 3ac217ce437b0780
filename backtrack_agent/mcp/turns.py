"""Taking calls in turn. One thread drives the device, and a call is never cut off in the middle of an action."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from queue import SimpleQueue

from backtrack_agent.agent.result import Stop
from backtrack_agent.models.wording import clip
from backtrack_agent.recovery.guard import ApprovalRequest, NobodyToAsk
from backtrack_agent.runs import events as ev
from backtrack_agent.screen.actions import describe


@dataclass(frozen=True)
class Reply:
    text: str
    failed: bool = False
    jpeg: bytes | None = None


class Call:
    """One use of a tool. It is made on the protocol's event loop, and reports to that through `news`."""

    def __init__(self, words: str, work: Callable[[], Reply]) -> None:
        self.words = words
        """The tool and its arguments. A call that is tried again has the same."""
        self.news: asyncio.Queue[Reply | ApprovalRequest | str] = asyncio.Queue()
        """Progress in words and questions for the person, and last the reply."""
        self.answers: SimpleQueue[bool | None] = SimpleQueue()
        """None says that the question reached nobody."""
        self.cancelled = self.acted = False
        self.reply = Reply("")
        self._work, self._loop = work, asyncio.get_running_loop()

    def run(self) -> Reply:
        self.reply = self._work()
        return self.reply

    def tell(self, news: Reply | ApprovalRequest | str) -> None:
        # The loop closes when the client goes.
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self.news.put_nowait, news)

    def cancel(self) -> None:
        self.cancelled = True
        self.answers.put(None)


class Turns:
    """`approve` and `on_event` are for the session, and pass on to the call whose turn it is."""

    def __init__(self) -> None:
        self._waiting: SimpleQueue[Call | None] = SimpleQueue()
        self._current: Call | None = None
        self._closed = False

    def add(self, call: Call) -> None:
        self._waiting.put(call)

    def close(self) -> None:
        """Stop the present call where that is safe, drop the waiting ones, and let `work` return."""
        self._closed = True
        self._waiting.put(None)
        if self._current:
            self._current.cancel()

    def work(self) -> None:
        """Carry out the calls on this thread, in the order in which they came, until `close`."""
        last: Call | None = None
        unseen: Call | None = None
        while call := self._waiting.get():
            self._current = call
            if call.cancelled or self._closed:
                continue
            if last and (last.acted or not last.cancelled):
                unseen = last if last.cancelled else None
            last = call
            call.tell(_after_unseen(unseen, call) if unseen else call.run())

    def approve(self, request: ApprovalRequest) -> bool:
        if (call := self._current) and not call.cancelled:
            call.tell(request)
            if (answer := call.answers.get()) is not None and not call.cancelled:
                return answer
        raise NobodyToAsk

    def on_event(self, event: ev.Event) -> None:
        if (call := self._current) is None:
            return
        call.acted = call.acted or isinstance(event, ev.Acting | ev.Undoing)
        # Nothing is on its way at these events. An undo has neither, and so runs to its end.
        is_cleared = isinstance(event, ev.Guarded) and event.approved and not event.undoing
        if call.cancelled and (is_cleared or isinstance(event, ev.Proposed)):
            raise Stop("interrupted", "the call was cancelled")
        if isinstance(event, ev.Proposed):
            call.tell(describe(event.action))


def _after_unseen(unseen: Call, call: Call) -> Reply:
    """A client that gave up on a call does not know that it acted, and may well try it again."""
    if call.words == unseen.words:
        note = "The same call was cancelled after it had acted, so it was not made again. To repeat it, call once more."
        return replace(unseen.reply, text=f"{note} Its result was:\n{unseen.reply.text}")
    reply, result = call.run(), clip(unseen.reply.text.partition("\n")[0], 300)
    return replace(reply, text=f"{reply.text}\nNote: an earlier call was cancelled after it had acted. {result}")
