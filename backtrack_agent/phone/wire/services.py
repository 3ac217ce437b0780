"""The services that adbd opens by name, whichever transport asks."""

from functools import partial

from backtrack_agent.phone.wire.automation import serve_automation
from backtrack_agent.phone.wire.handset import Handset
from backtrack_agent.phone.wire.shell import serve_shell
from backtrack_agent.phone.wire.sockets import Service
from backtrack_agent.phone.wire.sync import serve_sync


def find_service(handset: Handset, name: str) -> Service | None:
    """None if the phone refuses it."""
    with handset.lock:
        handset.requests += 1
        handset.handle_due_keys()
    kind, _, argument = name.partition(":")
    if kind in ("shell", "exec"):
        return partial(serve_shell, handset, argument)
    if kind == "sync":
        return partial(serve_sync, handset.files)
    if name == "tcp:9008" and handset.automation is not None:
        return partial(serve_automation, handset)
    return None
