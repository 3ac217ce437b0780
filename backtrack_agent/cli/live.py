"""A run at the terminal: its events as they happen, its questions, and its result."""

import codecs
import shlex
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

from backtrack_agent.cli.output import progress, say
from backtrack_agent.runs import events as ev
from backtrack_agent.runs.report.wording import change_line, spent, verdict
from backtrack_agent.screen.actions import describe

if TYPE_CHECKING:
    from backtrack_agent.agent.result import RunResult
    from backtrack_agent.recovery.guard import ApprovalRequest

Line = tuple[str, str, str | None]
"""A label, its text and a style."""

_CHANGES_SHOWN = 3
_LONGEST_LINE = 400
_RECOVERY_STYLES = {"restored": "bold green", "diverged": "bold red", "unknown": "bold yellow"}


def show_event(event: ev.Event) -> None:
    if isinstance(event, ev.StepBegan):
        progress(f"Step {event.step}  {_one_line(event.page.title)}".rstrip(), "bold")
    indent = "" if isinstance(event, ev.Started | ev.Resumed | ev.TakingBack) else "  "
    for label, text, style in _lines(event):
        text = _one_line(text)
        progress(f"{indent}{label:<10}{text[:_LONGEST_LINE]}{'...' * (len(text) > _LONGEST_LINE)}", style)


def _lines(event: ev.Event) -> Iterator[Line]:
    match event:
        case ev.Started():
            yield "Task", event.task, "bold"
            yield "Device", event.device, None
            yield "Model", ", ".join(dict.fromkeys(event.models.values())), None
        case ev.Resumed():
            yield "Resumed", event.finding, "bold"
        case ev.Proposed():
            why = ": it was rejected, but nothing better was found" * (event.origin == "redo")
            yield event.origin, describe(event.action) + why, "yellow" if why else "cyan"
            if event.thought:
                yield "", event.thought, "dim"
        case ev.Guarded():
            decision = "approved" if event.approved else "not approved"
            yield "guard", f"{decision}: {describe(event.action)}: {event.concern}", "yellow"
        case ev.Acted():
            words, more = [change.words for change in event.changes], len(event.changes) > _CHANGES_SHOWN
            yield "outcome", ("; ".join(words[:_CHANGES_SHOWN]) or "nothing changed") + "; and more" * more, "dim"
            yield from (("note", note, "yellow") for note in (*event.page.notes, event.note) if note)
        case ev.Checked() if event.by != "nobody":
            yield event.by, verdict(event), "green" if event.accepted else "red"
        case ev.Reflected():
            yield "reflector", ("a false alarm, so it stands. " if event.keep else "") + event.guidance, "magenta"
        case ev.Noted():
            yield event.title, event.text, "blue"
        case ev.Rewound():
            yield "rewind", f"{event.frames} back, because {event.reason}", "bold yellow"
        case ev.Recovered():
            yield from (("undo", f"{step.words} [{step.strategy}]", "yellow") for step in event.steps)
            yield event.status, "; ".join(event.evidence), _RECOVERY_STYLES[event.status]
            yield from (("remains", change, "red") for change in event.remaining)
        case ev.TakingBack():
            yield "Checked", event.finding, "bold"
        case ev.TakeBackStep() if event.action and event.page is None:
            yield "undo", describe(event.action), "yellow"


def show_result(result: "RunResult", on_stderr: bool = False) -> None:
    write = progress if on_stderr else say
    write(f"{result.status}: {_one_line(result.reason)}", "bold green" if result.status == "completed" else "bold red")
    if result.answer:
        write(f"{'Its reason' if result.status == 'gave_up' else 'Answer'}: {_one_line(result.answer)}")
    write(f"Steps: {result.steps}. Backtracks: {result.backtracks}. Spent: {spent(result.effort)}.")
    write("Changed:" if result.changes else "Changed: nothing that the pages showed.")
    for made in result.changes:
        write(f"  - {_one_line(change_line(made))}", None if made.intended else "yellow")
    write("Left behind by undos:" + " nothing that the checks saw." * (not result.left_behind))
    for change in result.left_behind:
        write(f"  - {_one_line(change)}", "red")
    write(f"Run folder: {result.run_dir}")


def show_taken_back(result: ev.TakenBack, on_stderr: bool = False) -> None:
    write = progress if on_stderr else say
    write(f"{result.status}: {_one_line('; '.join(result.evidence))}".rstrip(": "), _RECOVERY_STYLES[result.status])
    write("Remaining:" if result.remaining else "Remaining: nothing that the checks saw.")
    for line in result.remaining:
        write(f"  - {_one_line(line)}", "red")
    if result.can_go_on and result.page:
        progress("The guard held an action of the undo. To allow it, try again with --irreversible ask or allow.")


def show_next_commands(result: "RunResult", can_undo: bool) -> None:
    folder = shlex.quote(str(result.run_dir))
    progress(f"To see it: backtrack report {folder}", "dim")
    if result.changes and can_undo:
        progress(f"To undo:   backtrack undo {folder}", "dim")
    if result.status not in ("completed", "gave_up"):
        progress(f"To go on:  backtrack resume {folder}", "dim")


def has_person() -> bool:
    """Whether a person can answer questions. Input from a pipe does not count."""
    return sys.stdin is not None and sys.stdin.isatty()


def approve(request: "ApprovalRequest") -> bool:
    progress(f"The agent wants to {_one_line(str(request))}.", "bold yellow")
    return (_read("Allow it? [y/N] ") or "").lower() in ("y", "yes")


def ask(question: str) -> str | None:
    progress(f"The agent asks: {_one_line(question)}", "bold yellow")
    reply = _read("Use the phone if need be. Then reply, press Enter to go on, or type `stop`: ")
    return None if reply is None or reply.lower() == "stop" else reply


def _read(prompt: str) -> str | None:
    # `input` would put the prompt on stdout, which may be carrying JSON.
    print(prompt, end="", file=sys.stderr, flush=True)
    line = sys.stdin.buffer.readline()
    # A locale that claims ASCII has only not been set.
    encoding = "utf-8" if codecs.lookup(sys.stdin.encoding).name == "ascii" else sys.stdin.encoding
    return line.decode(encoding, "replace").strip() if line else None


def _one_line(text: str) -> str:
    """A line break in a label or a reply could otherwise pass for a line of ours."""
    return " ".join(text.split())
