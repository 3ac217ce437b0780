"""A server in this process, on a device that the test holds, with the SDK's client connected to it."""

import threading
from contextlib import asynccontextmanager

import anyio
from mcp import Client, types

from backtrack_agent import AgentConfig
from backtrack_agent.devices.secrets import Secrets
from backtrack_agent.mcp.lazy_session import LazySession, ServerSettings
from backtrack_agent.mcp.server import build_server
from backtrack_agent.mcp.turns import Turns
from tests.toy import Toy

ERAS = ["legacy", "2026-07-28"]
YES = types.ElicitResult(action="accept", content={"allow": True})


@asynccontextmanager
async def served(device, out, settings=None, secrets=None, maps=(), **client_options):
    """Gives `call(tool, **arguments)`, which returns the reply's text, and has the `client`."""
    turns, config = Turns(), AgentConfig().updated(settings or {})
    name = device and device.name
    with LazySession(ServerSettings(name, config, Secrets(secrets or {}), out, maps), turns) as session:
        session.device = device
        worker = threading.Thread(target=turns.work, daemon=True)
        worker.start()
        try:
            with anyio.fail_after(120):
                async with Client(build_server(session, turns), **client_options) as client:

                    async def call(tool, **arguments):
                        call.result = await client.call_tool(tool, arguments)
                        return call.result.content[0].text

                    call.client = client
                    yield call
        finally:
            turns.close()
            worker.join(60)


class Slow(Toy):
    """Once `holding`, it takes an action and does not return until it is released."""

    def __init__(self):
        super().__init__()
        self.holding, self.taken, self.released = False, threading.Event(), threading.Event()

    def act(self, action):
        super().act(action)
        if self.holding:
            self.taken.set()
            assert self.released.wait(60)

    async def wait_until_taken(self):
        assert await anyio.to_thread.run_sync(self.taken.wait, 60)


def person(answer):
    """An elicitation callback that always gives one answer, and keeps the questions in `asked`."""

    async def respond(context, params):
        respond.asked.append(params.message)
        return answer

    respond.asked = []
    return respond
