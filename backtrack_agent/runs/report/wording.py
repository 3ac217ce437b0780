"""Words that the terminal and the report share."""

from backtrack_agent.runs.events import Checked, Effort, LastingChange
from backtrack_agent.screen.actions import quote


def verdict(checked: Checked) -> str:
    words = "accepted" if checked.accepted else "rejected"
    if checked.score is not None:
        words += f" at {checked.score:.2f}"
    if checked.threshold is not None:
        words += f" (threshold {checked.threshold:.2f})"
    if checked.simulated:
        words += ", before it ran"
    words += f": {checked.objection}" if checked.objection else ""
    return words + "; it stands as a redo, since nothing better was found" * (checked.stands and checked.by == "judger")


def change_marks(change: LastingChange) -> list[str]:
    cause = ["redo of a rejected action"] if change.redo else [] if change.intended else ["not intended"]
    return cause + ["unconfirmed"] * (not change.certain)


def change_line(change: LastingChange) -> str:
    """Where, what, the values that the words leave out, and the marks."""
    values = {"was": change.old, "now": None if change.role == "switch" else change.new}
    unsaid = [f"{when} {quote(value)}" for when, value in values.items() if value and quote(value) not in change.words]
    line = ": ".join(filter(None, (change.where, change.words))) + (f" ({', '.join(unsaid)})" if unsaid else "")
    return line + "".join(f" [{mark}]" for mark in change_marks(change))


def duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds < 100 else f"{seconds // 60:.0f} min {seconds % 60 // 1:.0f} s"


def spent(effort: Effort) -> str:
    counts = {
        "action": effort.actions,
        "model call": effort.model_calls,
        "token": effort.prompt_tokens + effort.reply_tokens,
    }
    counted = (f"{count:,} {name}{'s' * (count != 1)}" for name, count in counts.items() if count)
    return ", ".join((duration(effort.seconds), *counted))
