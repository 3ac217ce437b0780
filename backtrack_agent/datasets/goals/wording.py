"""Putting a target into words, by rule or by a model."""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from random import Random
from typing import Any

import yaml

from backtrack_agent.models.dialects.base import split_reasoning
from backtrack_agent.models.protocol import Model, Prompt
from backtrack_agent.recovery.words import plain

_REPLY_TOKENS = 400
_LONGEST_GOAL = 300
_STATES = re.compile(r"\b(on|off)\b")


@dataclass(frozen=True)
class Naming:
    """Names that fit one target of an app and no other."""

    app: str
    name: str
    places: tuple[str, ...]
    """None, the screen that holds the control, or that and the first screen on the way to it."""
    state: str

    @property
    def kind(self) -> str:
        told = ("name alone", "with its page", "with its page and section")[len(self.places)]
        return f"{'switch' if self.state else 'screen'}, {told}"


def by_rule(naming: Naming, random: Random) -> str:
    frames, marks = _frames(), random.choice(("", '"'))
    name, *places = (f"{marks}{text}{marks}" for text in (naming.name, *naming.places))
    request = random.choice(frames["requests"][naming.state or "screen"]).format(name=name)
    named = dict(zip(("page", "section"), places, strict=False))
    goal = random.choice(frames["places"][len(places)]).format(request=request, **named)
    return str(random.choice(frames["apps"]).format(goal=goal, app=naming.app))


def by_model(naming: Naming, draft: str, model: Model) -> str | None:
    """The draft in the model's words. None if those drop a name or the state, as the target could then be another."""
    names = (naming.name, *naming.places)
    state = f' Say "{naming.state}" for the state that is wanted.' if naming.state else ""
    request = (
        f"Request: {draft}\nSay this as a person would say it to a phone assistant, in one sentence of your own. "
        f"Keep these names exactly: {'; '.join(names)}.{state} Add no place or step. Reply with the sentence alone."
    )
    reply = model.write(Prompt("generator", (request,), wants="text"), _REPLY_TOKENS)
    text = " ".join(split_reasoning(reply.text)[1].split())
    rest = plain(text)
    if reply.truncated or len(text) > _LONGEST_GOAL or "{{" in text or any(plain(name) not in rest for name in names):
        return None
    for name in sorted(names, key=len, reverse=True):
        rest = rest.replace(plain(name), " ")
    # "On" is also a preposition, so only "off" tells the two apart.
    said = set(_STATES.findall(rest))
    return text if not naming.state or naming.state == ("off" if "off" in said else "on" * bool(said)) else None


@cache
def _frames() -> dict[str, Any]:
    return dict(yaml.safe_load(files(__package__).joinpath("wordings.yaml").read_text(encoding="utf-8")))
