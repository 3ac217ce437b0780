"""Turning the values of a recorded flow into parameters."""

import re
from collections.abc import Collection, Mapping, Sequence

from backtrack_agent.devices.secrets import PLACEHOLDER, placeholders_in
from backtrack_agent.errors import InputError
from backtrack_agent.flows.flow import NAME, FlowStep, Item, reworded
from backtrack_agent.flows.steps import Check

# A shorter value stands for a parameter only where it is the whole text.
_SHORTEST_PART = 3


def with_parameters(
    items: Sequence[Item], named: Mapping[str, str], secrets: Collection[str]
) -> tuple[list[Item], dict[str, str]]:
    """The items with a placeholder for each `named` value and each typed text, and the parameters with those values.

    A typed text is replaced from its step on, so that the record that was searched for or saved changes with it.
    """
    for name in named:
        if not NAME.fullmatch(name) or name in secrets:
            raise InputError(
                f"{name!r} cannot name a parameter. Use letters, digits and underscores, and no secret's name."
            )
    parameters, result = dict(named), list[Item]()
    for item in items:
        for name in placeholders_in(" ".join(map(str, item.written().values()))):
            # The screen itself showed those braces. As a parameter's value they stay what they are.
            if name not in secrets:
                parameters.setdefault(name, _placeholder(name))
        text = item.type if isinstance(item, FlowStep) and item.type else ""
        if (
            isinstance(item, FlowStep)
            and text.strip()
            and not placeholders_in(text)
            and text not in parameters.values()
        ):
            parameters[_new_name(item.into or "", [*parameters, *secrets])] = text
        if isinstance(item, Check) and item.page and item in result:
            # The page had this heading before the text was typed.
            result.append(item)
            continue
        result.append(reworded(item, lambda key, words: words if key in ("open", "into") else _put(words, parameters)))
    used = placeholders_in(" ".join(str(value) for item in result for value in item.written().values()))
    if unused := [name for name in named if name not in used]:
        raise InputError(f"No step of the run has {named[unused[0]]!r}. Give --set NAME=VALUE a value that one shows.")
    return result, parameters


def _put(text: str, parameters: Mapping[str, str]) -> str:
    names = {value: name for name, value in parameters.items() if value.strip()}
    if text in names:
        return _placeholder(names[text])
    parts = sorted((value for value in names if len(value) >= _SHORTEST_PART), key=len, reverse=True)
    # Placeholders come first, so that nothing inside one is replaced. Only Latin script has spaces between words.
    pattern = "|".join((PLACEHOLDER.pattern, *(rf"(?<![A-Za-z0-9]){re.escape(it)}(?![A-Za-z0-9])" for it in parts)))
    return re.sub(pattern, lambda found: _placeholder(names[found[0]]) if found[0] in names else found[0], text)


def _placeholder(name: str) -> str:
    return "{{" + name + "}}"


def _new_name(label: str, taken: Collection[str]) -> str:
    stem = "_".join(re.findall("[a-z][a-z0-9]*", label.casefold())[:3]) or "text"
    return next(
        name for count in range(1, len(taken) + 2) if (name := f"{stem}_{count}" if count > 1 else stem) not in taken
    )
