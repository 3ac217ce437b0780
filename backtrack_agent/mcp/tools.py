"""What each tool does with the session, and what it replies. The first line of a reply is its result."""

import io
import shlex
import sys
import traceback
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from backtrack_agent.agent.agent import Agent
from backtrack_agent.agent.result import Stop
from backtrack_agent.datasets.app_maps import atlas_for
from backtrack_agent.devices.android.server import AdbServer
from backtrack_agent.errors import BacktrackError, InputError
from backtrack_agent.maps.travel import travel
from backtrack_agent.mcp.lazy_session import LazySession
from backtrack_agent.mcp.listing import listing
from backtrack_agent.mcp.screens import MappedScreen, screen_list, screen_named, screens_of
from backtrack_agent.mcp.turns import Reply
from backtrack_agent.models.dialects.native import FRAME
from backtrack_agent.models.wording import clip, quoted, said
from backtrack_agent.recovery.outcome import Recovery
from backtrack_agent.runs.events import LastingChange
from backtrack_agent.runs.report.wording import change_line
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.page import Page
from backtrack_agent.session.results import Checkpoint
from backtrack_agent.session.session import Session

_LONGEST_SIDE = 1280
_CHANGES_SHOWN = 8
_LONGEST_LINE = 600


class Tools:
    def __init__(self, session: LazySession) -> None:
        self._session, self.settings = session, session.settings
        self._checkpoints: list[Checkpoint] = []

    def observe(self, picture: bool, full: bool) -> Reply:
        page = self._session.get().observe()
        if picture and page.screenshot is None:
            return Reply(f"{self._listing(full)}\nNote: the device gave no picture of this page.")
        return Reply(self._listing(full), jpeg=_jpeg(page) if picture else None)

    def act(self, action: str) -> Reply:
        session = self._with_start_marked()
        before, lasting = session.page, session.changes()
        outcome = session.act(action)
        words = outcome.action and said(FRAME.reframed(outcome.action, before.size))
        if not outcome.ran:
            lines = _lines("Not run", [f"{words}: {outcome.reason}" if words else outcome.reason])
            is_as_seen = outcome.action is not None and compare(before, session.page).same
            return Reply("\n".join(lines if is_as_seen else [*lines, "", self._listing()]), failed=True)
        lines = [f"Ran: {words}", *_lines("Problem", [outcome.problem])]
        if outcome.undone:
            lines += _lines("Undone", [outcome.undone.status]) + _lines("Remains", outcome.undone.remaining)
        elif not compare(before, outcome.page).same_screen:
            lines.append("Changed: another screen is in front")
        elif changes := outcome.changes:
            more = [f"and {len(changes) - _CHANGES_SHOWN} more"] * (len(changes) > _CHANGES_SHOWN)
            lines += _lines("Changed", ["; ".join((*changes[:_CHANGES_SHOWN], *more))])
        return self._with_page([*lines, *self._lasting_since(lasting)])

    def checkpoint(self) -> Reply:
        return Reply(self._new_checkpoint())

    def undo(self, checkpoint: int | None) -> Reply:
        session = self._with_start_marked()
        if checkpoint is not None and not 0 <= checkpoint < len(self._checkpoints):
            raise InputError(
                f"There is no checkpoint {checkpoint}. Give a number that `checkpoint` returned, or 0 for the start."
            )
        return self._with_page(_recovery(session.undo(None if checkpoint is None else self._checkpoints[checkpoint])))

    def changes(self) -> Reply:
        session = self._session.begun
        lines = self._lasting_since(()) or ["No lasting change was seen."]
        report = [f"To see the session: backtrack report {shlex.quote(str(session.run_dir))}"] if session else []
        return Reply("\n".join((*lines, *report)))

    def apps(self) -> Reply:
        apps = self._session.get().confinement.apps
        return Reply("\n".join(f"{quoted(app.name, 80)} {clip(app.package, 120)}" for app in apps) or "No apps.")

    def devices(self, use: str | None) -> Reply:
        connected = self._session.device
        if fixed := self.settings.device or (connected and connected.name):
            if use not in (None, fixed, connected and connected.name):
                raise InputError(f"This server drives {fixed} and no other. Start another server for another device.")
            return Reply(f"{fixed}: {'in use' if connected else 'to be connected at first use'}")
        # Importing adbutils reads the server's address, and fails obscurely on a bad one.
        server = AdbServer.from_environment()
        from backtrack_agent.devices.android.adb import attached_devices

        attached = attached_devices(server)
        if use is None:
            lines = (f"{one.serial}: {one.problem or f'ready, {quoted(one.model, 60)}'}" for one in attached)
            return Reply("\n".join(lines) or "adb sees no device. Plug in a phone, or start an emulator.")
        if use not in (one.serial for one in attached):
            raise InputError(f"adb sees no device {quoted(use, 80)}. Give a serial that `devices` lists.")
        return Reply(f"{self._session.connect(use).name}: in use")

    def screens(self, containing: str) -> Reply:
        # Whoever made the map may not have known this server's secrets.
        return Reply(self.settings.secrets.mask(screen_list(self._mapped_screens(), containing)))

    def go_to(self, screen: str) -> Reply:
        goal, session = screen_named(self._mapped_screens(), screen), self._with_start_marked()
        session.observe()
        lasting, mark = session.changes(), self._new_checkpoint()
        trip = travel(session, goal.app_map, goal.screen)
        lines = [
            *(_lines("Not arrived", [trip.reason]) or [f"Arrived: {quoted(goal.address, 200)}"]),
            *_lines("Sent", ["; ".join(said(one.action) for one in trip.outcomes if one.ran and one.action)]),
            *_lines("The map was out of date", trip.mended),
        ]
        lines = [*map(self.settings.secrets.mask, lines), *self._lasting_since(lasting)]
        return self._with_page([*lines, f"{mark} is from before the trip."], failed=not trip.arrived)

    def run_task(self, task: str) -> Reply:
        session = self._with_start_marked()
        agent, lasting, mark = self._agent, session.changes(), self._new_checkpoint()
        ending = agent.run_in(session, task)
        lines = [*_lines(ending.status, [ending.reason]), *_lines("Answer", [ending.answer or ""], sys.maxsize)]
        lines += [*self._lasting_since(lasting), f"{mark} is from before the task."]
        return self._with_page(lines, failed=ending.status != "completed")

    def attempt(self, tool: Callable[[], Reply]) -> Reply:
        """A tool's reply, or its error as one. The server goes on either way."""
        mask = self.settings.secrets.mask
        try:
            return tool()
        except (BacktrackError, Stop) as error:
            cause = mask(str(error))
        except Exception as error:
            print(mask(traceback.format_exc()), file=sys.stderr)
            cause = f"The server failed with {type(error).__name__}. Its standard error has the details."
        state = self._session.begun and self._session.begun.state
        if state and (state.unanswered or state.undoing):
            cause += " An action may have run. Call `observe` before you send it again."
        return Reply(f"Error: {clip(cause, 2000)}", failed=True)

    @cached_property
    def _agent(self) -> Agent:
        """Loading a model can take minutes, so that waits for the first task."""
        config = self.settings.config
        return Agent(self._session.connect(), config=config, atlas=atlas_for(config, self.settings.maps))

    def _with_start_marked(self) -> Session:
        """Checkpoint 0 is the page as it was last seen before anything was done."""
        session = self._session.get()
        self._checkpoints = self._checkpoints or [session.checkpoint()]
        return session

    def _new_checkpoint(self) -> str:
        mark = self._with_start_marked().checkpoint()
        self._checkpoints.append(mark)
        return f"Checkpoint {len(self._checkpoints) - 1}"

    def _mapped_screens(self) -> list[MappedScreen]:
        screens = screens_of(self.settings.maps)
        if not self.settings.config.apps:
            return screens
        allowed = {app.package for app in self._session.get().confinement.apps}
        return [one for one in screens if one.app_map.package in allowed]

    def _lasting_since(self, earlier: Sequence[LastingChange]) -> list[str]:
        now = self._session.begun.changes() if self._session.begun else []
        return _lines("Lasting", (change_line(change) for change in now if change not in earlier))

    def _with_page(self, lines: Iterable[str], failed: bool = False) -> Reply:
        return Reply("\n".join((*lines, "", self._listing())), failed)

    def _listing(self, full: bool = False) -> str:
        session = self._session.get()
        names = (app.name for app in session.confinement.apps if app.package == session.page.package)
        return listing(session.page, next(names, ""), full)


def _lines(label: str, texts: Iterable[str], most: int = _LONGEST_LINE) -> list[str]:
    """Each text on one line, so that words from a screen cannot pass for a line of ours."""
    return [f"{label}: {clip(text, most)}" for text in texts if text]


def _recovery(recovery: Recovery) -> list[str]:
    return [
        *(_lines(recovery.status, ["; ".join(recovery.evidence)]) or [recovery.status]),
        *_lines("Remains", recovery.remaining),
        *_lines("Sent", ["; ".join(step.words for step in recovery.actions)]),
    ]


def _jpeg(page: Page) -> bytes:
    assert page.screenshot is not None
    image, encoded = page.screenshot.convert("RGB"), io.BytesIO()
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    image.save(encoded, "JPEG", quality=80)
    return encoded.getvalue()
