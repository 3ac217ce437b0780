"""Putting a goal into one of its template's wordings. No two splits share one. `wordings.yaml` explains its syntax."""

import re
from functools import cache
from pathlib import Path
from random import Random

from backtrack_agent.phone.apps.samples import coin
from backtrack_agent.phone.kit.data import Record, Value
from backtrack_agent.phone.seeds import Split
from backtrack_agent.phone.tasks.goals import Change, Create, Goal, Step
from backtrack_agent.phone.tasks.templates.draw import Draw
from backtrack_agent.textfiles import read_yaml

ALTERNATIVES = re.compile(r"\[([^][]*)\]")
_BY_VALUE = re.compile(r"<([^|]*)\|([^>]*)>")
_QUOTATION = re.compile(r'"([^"]*)"')
_LINES: dict[Split, slice] = {"train": slice(-3), "validation": slice(-3, -2), "test": slice(-2, None)}
_REQUESTS = (*["{}"] * 7, "{}.", "please {}", "{}, please", "can you {}?", "could you {}?", "I need you to {}")
_MOST_BARE_WORDS = 3


def wordings(template: str, split: Split) -> list[str]:
    """The split's patterns for a template."""
    return str(_file()["templates"][template]).splitlines()[_LINES[split]]


def worded(template: str, goal: Goal, draw: Draw) -> str:
    random = draw.random
    terms = _terms(goal, draw)
    pattern = random.choice(wordings(template, draw.split))
    pattern = _BY_VALUE.sub(lambda found: found[1 if terms["value"] else 2], pattern)
    text = _quoted_somehow(_any_of(pattern, random).format_map(terms), random)
    text = random.choice(_REQUESTS).format(text) if text[0].islower() and not text.startswith("in ") else text
    return text[0].upper() + text[1:] if coin(random, 0.85) else text


@cache
def _file() -> dict[str, dict[str, str]]:
    return dict(read_yaml(Path(__file__).with_name("wordings.yaml")))


def _any_of(pattern: str, random: Random) -> str:
    return ALTERNATIVES.sub(lambda found: random.choice(found[1].split("|")), pattern)


def _terms(goal: Goal, draw: Draw) -> dict[str, Value]:
    terms: dict[str, Value] = {}
    for step, suffix in zip(goal.steps, ("", "2"), strict=False):
        facts = {**_facts(step, goal, draw), **goal.terms}
        facts["on"] = "on" if facts.get("value") else "off"
        facts["enable"] = _any_of("[enable|activate]" if facts.get("value") else "[disable|deactivate]", draw.random)
        facts["setting"] = _any_of(_file()["settings"].get(str(facts.get("key")), ""), draw.random)
        if "minute" in facts:
            facts["time"] = f"{facts['hour']}:{facts['minute']:02}"
        terms |= {key + suffix: value for key, value in facts.items()}
    return terms


def _facts(step: Step, goal: Goal, draw: Draw) -> Record:
    if isinstance(step, Create):
        return step.values
    record = draw.store[step.ref.table].get(step.ref.id) or (goal.survey and goal.survey.absent) or {}
    return {**record, "key": step.key, "value": step.value} if isinstance(step, Change) else record


def _quoted_somehow(text: str, random: Random) -> str:
    """People leave out the quotation marks around a few words, and phones curl them."""
    is_short = all(len(quoted.split()) <= _MOST_BARE_WORDS for quoted in _QUOTATION.findall(text))
    return _QUOTATION.sub(random.choice([*[r'"\1"'] * 5, r"“\1”", *[r"\1"] * 3 * is_short]), text)
