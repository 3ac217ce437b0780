"""The steps and checks that task files and flows are written in."""

import re
from typing import Annotated, ClassVar, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, field_validator, model_validator

from backtrack_agent.screen.actions import Direction, KeyName, Role, quote

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
_POINT = r"-?[0-9]{1,5}, ?-?[0-9]{1,5}"
_FORMS = {
    "swipe": (f"{_POINT} to {_POINT}", "90,50 to 10,50"),
    "nth": ("[1-9][0-9]{0,3}( of [1-9][0-9]{0,3})?", "2 or 2 of 3"),
    "at": ("(100|[0-9]{1,2}), ?(100|[0-9]{1,2})", "75,50"),
}
LABEL_KEYS = ("tap", "double_tap", "long_press", "turn_on", "turn_off", "into", "across")
"""The keys whose value names the control that a step works on."""
CHECK_KEYS = ("shows", "lacks", "contains", "page", "answer", "shell")


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _without_empty_lists(cls, data: object) -> object:
        """A heading whose lines are all commented out has no value."""
        if not isinstance(data, dict):
            raise ValueError("write it as `key: value`")
        lists = ("setup", "reset", "steps", "keeps")
        return {key: value for key, value in data.items() if not (key in lists and value in ("", "~", "null"))}

    def written(self) -> dict[str, object]:
        """The keys that a file would give."""
        return self.model_dump(exclude_defaults=True)

    def __str__(self) -> str:
        values = ((key, quote(value) if isinstance(value, str) else value) for key, value in self.written().items())
        return ", ".join(f"{key}: {str(value).lower() if isinstance(value, bool) else value}" for key, value in values)

    def _need_one_of(self, *keys: str) -> None:
        if sum(getattr(self, key) is not None for key in keys) != 1:
            raise ValueError(f"give exactly one of {', '.join(keys)}")

    def _only_with(self, key: str, *others: str) -> None:
        if key in self.model_fields_set and all(getattr(self, other) is None for other in others):
            raise ValueError(f"{key} goes with {' or '.join(others)}")


class Step(Record):
    types_into_focus: ClassVar[bool] = False
    """Whether `type` may come without `into`."""

    restart: Text | None = None
    """Stop an app and open it on its first page."""
    open: Text | None = None
    tap: Text | None = None
    double_tap: Text | None = None
    long_press: Text | None = None
    turn_on: Text | None = None
    turn_off: Text | None = None
    type: str | None = None
    into: Text | None = None
    press: KeyName | None = None
    scroll: Direction | None = None
    swipe: str | None = None
    """The finger's way, as in `90,50 to 10,50`: in percent of the screen, or of the control that it goes `across`."""
    across: Text | None = None
    wait: float | None = Field(default=None, gt=0, le=600)
    shell: Text | None = None
    """A line for the device's shell."""
    row: Text | None = None
    """The first words of the row or card that holds the control."""
    role: Role | None = None
    nth: str | None = None
    """Which of several controls that look the same, as in `2` or `2 of 3`."""
    at: str | None = None
    """Where to touch the control, in percent across and down."""
    seconds: float | None = Field(default=None, gt=0, le=10)
    append: bool = False
    """Keep what the field holds."""
    submit: bool = False
    """Press Enter after typing."""

    @field_validator("press", "scroll", "role", mode="before")
    @classmethod
    def _in_any_case(cls, word: object) -> object:
        return word.strip().lower() if isinstance(word, str) else word

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        touches = ("tap", "double_tap", "long_press")
        self._need_one_of(
            "restart", "open", *touches, "turn_on", "turn_off", "type", "press", "scroll", "swipe", "wait", "shell"
        )
        if (self.type is None) != (self.into is None) and (self.into or not self.types_into_focus):
            raise ValueError("give type and into together")
        for key, (form, example) in _FORMS.items():
            if (text := getattr(self, key)) is not None and not re.fullmatch(form, text):
                raise ValueError(f"{key} is {text!r}, and should be a value such as {example}")
        for key in ("row", "role", "nth"):
            self._only_with(key, *LABEL_KEYS)
        self._only_with("across", "swipe")
        self._only_with("at", *touches)
        self._only_with("seconds", "long_press", "swipe")
        self._only_with("append", "type")
        self._only_with("submit", "type")
        return self

    @property
    def label_key(self) -> str | None:
        return next((key for key in LABEL_KEYS if getattr(self, key) is not None), None)

    @property
    def label(self) -> str:
        """The control that it works on, or an empty string if there is none."""
        return str(getattr(self, self.label_key)) if self.label_key else ""

    @property
    def wanted_on(self) -> bool | None:
        """The position that it wants a switch in, if it is about one."""
        return True if self.turn_on else False if self.turn_off else None


class Check(Record):
    steps: tuple[Step, ...] = ()
    """Go to the page that shows it."""
    shows: Text | None = None
    state: str | None = None
    """Of what it shows: on, off, selected, or a field's text."""
    lacks: Text | None = None
    contains: Text | None = None
    """Part of some text on the page."""
    page: Text | None = None
    """The page's heading."""
    row: Text | None = None
    answer: Text | None = None
    shell: Text | None = None
    prints: str | None = None

    @model_validator(mode="after")
    def _checks_one_thing(self) -> Self:
        self._need_one_of(*CHECK_KEYS)
        self._only_with("state", "shows")
        self._only_with("row", "shows", "lacks", "contains")
        if (self.shell is None) != (self.prints is None):
            raise ValueError("give shell and prints together")
        return self

    @property
    def expectation(self) -> str:
        """What a check of the page wants, in words."""
        if self.page:
            return f"the page is {quote(self.page)}"
        where = f" in the row {quote(self.row)}" if self.row else ""
        if self.contains:
            return f"a text{where} contains {quote(self.contains)}"
        if self.lacks:
            return f"{quote(self.lacks)} is not shown{where}"
        return f"{quote(self.shows or '')} is {'shown' if self.state is None else quote(self.state)}{where}"
