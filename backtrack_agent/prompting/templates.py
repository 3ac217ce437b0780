"""A user's own wording for a dialect's layout, such as the one that its model was tuned on."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field

from backtrack_agent.errors import InputError
from backtrack_agent.models.recall import PAST_PICTURES
from backtrack_agent.prompting.layouts import LAYOUTS, Layout
from backtrack_agent.textfiles import read_text, read_yaml, validate

# The published prompts' own names, so that they can be pasted as they are.
_SYNONYMS = {"instruction": "task", "user_task": "task", "user_query": "task", "goal": "task", "query": "task"}
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_MOST_CHARS = 40_000


class PromptTemplate(BaseModel):
    """What is left out stays as in the dialect's `Layout`.

    Placeholders: {task}, {history}, {date}, {app}, {width}, {height}, {language} and {actions}, our list of the
    dialect's calls; in `step`, {number} and {summary}. Any other braces are text.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    text: str | None = Field(default=None, max_length=_MOST_CHARS)
    """In place of whichever of `system` and `opening` lists the dialect's calls."""
    system: str | None = Field(default=None, max_length=_MOST_CHARS)
    opening: str | None = Field(default=None, max_length=_MOST_CHARS)
    step: str | None = None
    between_steps: str | None = None
    no_steps: str | None = None
    screen: str | None = None
    past_screen: str | None = None
    pictures: int | None = Field(default=None, ge=0, le=PAST_PICTURES)

    def layout_for(self, dialect: str) -> Layout:
        layout, given = LAYOUTS[dialect], self.model_dump(exclude_none=True)
        if "text" in given:
            slot = "system" if "{actions}" in layout.system else "opening"
            if slot in given:
                raise InputError(f"The prompt has both `text` and `{slot}`, which are one in {dialect}. Remove one.")
            given[slot] = given.pop("text")
        if dialect == "native" and (others := sorted(set(given) - {"system"})):
            raise InputError(f"The native dialect's prompt has no `{others[0]}`. Give only `system`.")
        layout = replace(layout, **given)
        if "task" not in map(_meaning, _PLACEHOLDER.findall(layout.system + layout.opening)):
            raise InputError("The prompt would not tell the model its task. Put {task} where the task belongs.")
        return layout


def read_template(path: Path) -> PromptTemplate:
    """A YAML file sets any of the texts. Any other file is the one that lists the calls."""
    given = read_yaml(path) if path.suffix.lower() in (".yaml", ".yml") else {"text": read_text(path).strip()}
    if not isinstance(given, dict) or not given or given.get("text") == "":
        raise InputError(f"{path} holds no prompt. Paste one into a .txt file, or give `system:` in a .yaml file.")
    return validate(PromptTemplate, given, str(path))


def filled(text: str, values: Mapping[str, object]) -> str:
    """In one pass, so that braces in a value stay as they are."""
    return _PLACEHOLDER.sub(lambda found: str(values.get(_meaning(found[1]), found[0])), text)


def _meaning(name: str) -> str:
    return _SYNONYMS.get(name, name)
