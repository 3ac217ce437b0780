"""A flow: steps and checks in order, with the parameters and secrets that they name."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import ClassVar, Literal, Self

from pydantic import ValidationError, ValidatorFunctionWrapHandler, field_validator, model_validator

from backtrack_agent.devices.secrets import PLACEHOLDER
from backtrack_agent.errors import InputError
from backtrack_agent.flows.steps import LABEL_KEYS, Check, Step, Text
from backtrack_agent.textfiles import from_system, validate

DEFAULT_PATIENCE = 10.0
NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_FIXED_KEYS = ("press", "scroll", "swipe", "role", "nth", "at", "shell", "prints", "optional")


class FlowStep(Step):
    """A step with what a replay needs to check it."""

    types_into_focus: ClassVar[bool] = True

    detail: Text | None = None
    """The row's next words. A row with other ones is taken only if no other row of its list has that name."""
    confirm: Text | None = None
    """The button that agrees, where turning a switch brings up a question."""
    optional: bool | Literal["dialog"] = False
    """Skip it if its control is not on the page or along its list; for `dialog`, if no dialog has it."""
    irreversible: bool = False
    """Put it to the guard, whatever the rules make of it."""
    quiet: bool = False
    """No check can show that it worked, so a message or a notice after it is a refusal, unless it tells of success."""
    verify: bool = True
    """False if the page need not answer it, or the field need not hold just what was typed."""

    @field_validator("optional", mode="wrap")
    @classmethod
    def _names_all_choices(cls, word: object, read: ValidatorFunctionWrapHandler) -> object:
        try:
            return read(word.lower() if isinstance(word, str) else word)
        except ValidationError:
            raise ValueError("give true, false or dialog") from None

    @model_validator(mode="after")
    def _extras_fit(self) -> Self:
        self._only_with("confirm", "turn_on", "turn_off")
        for key in ("detail", "optional"):
            self._only_with(key, *LABEL_KEYS)
        return self

    def in_detail(self) -> Self:
        """The step with its detail as part of the row's name."""
        key = "row" if self.row else str(self.label_key)
        return self.model_copy(update={key: f"{getattr(self, key)}, {self.detail}"})


Item = FlowStep | Check


@dataclass(frozen=True)
class Entry:
    """A step or a check, and where its file has it."""

    item: Item
    line: int
    span: tuple[int, int]
    """Its characters in the file's text."""
    in_brackets: bool = False
    """It is in a list that is written as `[a, b]`."""


@dataclass(frozen=True)
class Flow:
    source: str
    """The file or the run's folder, for messages."""
    text: str = field(repr=False)
    """Its YAML."""
    name: str
    entries: tuple[Entry, ...]
    parameters: Mapping[str, str | None]
    """With their defaults. None has to be set."""
    secrets: tuple[str, ...] = ()
    patience: float = DEFAULT_PATIENCE
    """Seconds to wait for a control, an outcome or a check."""
    notes: tuple[str, ...] = ()
    """What its user should know about the run that it was made of."""

    @property
    def uses_shell(self) -> bool:
        return any(entry.item.shell for entry in self.entries)

    def filled(self, values: Mapping[str, str]) -> "Flow":
        """The flow with each parameter's value in its places. Secrets stay as `{{NAME}}`."""
        for name in values:
            if name in self.secrets:
                raise InputError(f"{name} is a secret, and --set would expose it. Set that environment variable.")
            if name not in self.parameters:
                known = f"Use one of: {', '.join(self.parameters)}." if self.parameters else "It has none."
                raise InputError(f"{self.source} has no parameter {name!r}. {known}")
        chosen = {name: values.get(name, default) for name, default in self.parameters.items()}
        if unset := [name for name, value in chosen.items() if value is None]:
            raise InputError(f"{self.source} needs a value for {unset[0]}. Give --set {unset[0]}=VALUE.")

        def fill(key: str, text: str) -> str:
            return PLACEHOLDER.sub(lambda found: str(chosen.get(found[1], found[0])), text)

        entries = (
            replace(entry, item=reworded(entry.item, fill, f"{self.source}, line {entry.line}, with its parameters"))
            for entry in self.entries
        )
        return replace(self, name=fill("name", self.name), entries=tuple(entries))

    def secret_values(self, given: Mapping[str, str] | None = None) -> dict[str, str]:
        """From `given`, or else the environment. Only those that the flow lists are read."""
        values = {name: (given or {}).get(name) or os.environ.get(name, "") for name in self.secrets}
        if missing := [name for name, value in values.items() if not value.strip()]:
            raise InputError(f"{self.source} needs the secret {missing[0]}. Set that environment variable.")
        return {name: from_system(value, f"The secret {name}") for name, value in values.items()}


def reworded(item: Item, change: Callable[[str, str], str], source: str = "The step") -> Item:
    """An item whose labels and texts have been put through `change`, which gets each key and its text."""
    written = item.written()
    written |= {key: change(key, it) for key, it in written.items() if isinstance(it, str) and key not in _FIXED_KEYS}
    return validate(FlowStep, written, source) if isinstance(item, FlowStep) else validate(Check, written, source)
