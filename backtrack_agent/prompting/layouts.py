"""How each dialect's authors lay a conversation out. The order is theirs, and the words are ours.

docs/prompts.md names the source of each. A text's placeholders are listed in `templates.py`.
"""

from dataclasses import dataclass

from backtrack_agent.models.recall import PAST_PICTURES

ALL = 10**6


@dataclass(frozen=True)
class Layout:
    system: str = "{actions}"
    opening: str = "{task}"
    """The first thing that the user says."""
    opening_alone: bool = False
    """It is a turn of its own, before any picture."""
    step: str = "Step {number}: {summary}"
    """One item of {history}, which holds the steps that are too old to be turns."""
    between_steps: str = "\n"
    no_steps: str = "None"
    screen: str = ""
    """What goes with the present picture."""
    past_screen: str = ""
    """What the user said before an earlier reply, but for the first."""
    picture_first: bool = False
    replies: int = 0
    """How many of the latest replies come back as the model's own turns."""
    pictures: int = 0
    """How many of those have their picture."""
    alternates: bool = True
    """A reply with no picture still has a user's turn before it."""
    reply: str = "{call}"
    """The form of a reply, for training and for a step whose own reply is not known."""
    rewrites_replies: bool = False
    """Earlier replies are put in that form, whatever the model wrote."""


_QWEN = "The user's task: {task}\nWhat you have done on this device so far: {history}\n"
LAYOUTS = {
    "native": Layout(reply="Thought: {thought}\nAction: {call}"),
    "qwen2.5-vl": Layout(opening=_QWEN, between_steps="; "),
    "qwen3-vl": Layout(opening=_QWEN, between_steps="; ", reply="Thought: {thought}\nAction: {summary}\n{call}"),
    "gui-owl-1.5": Layout(
        opening="Give the next action, going by the screenshot, the task and your earlier actions.\n\n"
        "Task: Date: {date}. {task}\n\nEarlier actions:\n{history}",
        replies=4,
        pictures=PAST_PICTURES,
        reply="Action: {summary}\n{call}",
    ),
    "mai-ui": Layout(
        opening_alone=True,
        replies=ALL,
        pictures=2,
        alternates=False,
        reply="<thinking>\n{thought}\n</thinking>\n{call}",
    ),
    "ui-tars-1.5": Layout(
        system="You assist a user.",
        opening="{actions}\n\nThe user's task:\n{task}",
        opening_alone=True,
        replies=ALL,
        pictures=PAST_PICTURES,
        alternates=False,
        reply="Thought: {thought}\n{call}",
    ),
    "autoglm": Layout(
        system="Date: {date}.\n{actions}",
        opening='{task}\n\n{"current_app": {app}}',
        screen='The screen now:\n\n{"current_app": {app}}',
        past_screen='The screen now:\n\n{"current_app": {app}}',
        picture_first=True,
        replies=ALL,
        reply="<think>{thought}</think>{call}",
        rewrites_replies=True,
    ),
    "ui-venus-2": Layout(
        system="{actions}\n\nThe user's task:\n{task}",
        opening="",
        screen="The screen now:\n",
        replies=ALL,
        reply="<think>{thought}</think>\n{call}",
    ),
}
