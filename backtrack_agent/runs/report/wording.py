"""Words that the terminal and the report share."""

from backtrack_agent.runs.events import Checked, Effort


def verdict(checked: Checked) -> str:
    words = "accepted" if checked.accepted else "rejected"
    if checked.score is not None:
        words += f" at {checked.score:.2f}"
    if checked.simulated:
        words += ", before it ran"
    return f"{words}: {checked.objection}" if checked.objection else words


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
