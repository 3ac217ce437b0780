"""The fewest words by which a step finds one control of a page, and no other record's."""

from collections.abc import Iterator, Sequence

from backtrack_agent.flows.flow import FlowStep
from backtrack_agent.flows.lookup import controls_for, look_alikes, names_of
from backtrack_agent.flows.rows import is_whole_row, rows_around
from backtrack_agent.flows.steps import LABEL_KEYS
from backtrack_agent.recovery.words import plain
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page

# What a step needs besides its label, for trying the label out.
_COMPLETION = {"into": {"type": ""}, "across": {"swipe": "0,0 to 0,0"}}


def naming(
    key: str, control: Element, page: Page, is_lasting: bool, other_views: Sequence[Page] = ()
) -> dict[str, str]:
    """The control's label under `key`, which is one of `LABEL_KEYS`, and its `row`, `role` or `nth` if it needs one.

    `other_views` show the same list scrolled elsewhere. A look-alike on them counts too.
    """
    assert key in LABEL_KEYS

    def step_of(names: dict[str, str]) -> FlowStep:
        return FlowStep.model_validate({**_COMPLETION.get(key, {}), **names})

    def is_only_one(names: dict[str, str], views: Sequence[Page]) -> bool:
        here = controls_for(step_of(names), page)
        elsewhere = (found for view in views for found in controls_for(step_of(names), view))
        return len(here) == 1 and here[0] is control and all(e.label == control.label for e in elsewhere)

    options = list(_options(key, control, page, is_lasting))
    for views in (other_views, ()):
        if names := next((names for names in options if is_only_one(names, views)), None):
            return names
    names = next((it for it in options if any(e is control for e in look_alikes(step_of(it), page))), None)
    if names is None:
        return {}
    twins = look_alikes(step_of(names), page)
    return {**names, "nth": f"{[twin is control for twin in twins].index(True) + 1} of {len(twins)}"}


def fuller_names(step: FlowStep, control: Element, page: Page) -> list[str]:
    """The names of a step's row that go on after the one that the step gives."""
    names = [it for words in rows_around(control, page) for it in words] if step.row else names_of(control, page)
    return [name for name in names if plain(name).startswith(f"{plain(step.row or step.label)}, ")]


def row_of(element: Element, page: Page) -> list[str]:
    """The ways to call an element's row, the shortest that has letters first."""
    rows = rows_around(element, page)
    # Outside a list, the nearest words are the surest to be about it. A count beside a button is nobody's name.
    nearest = [words for words in rows if any(map(str.isalpha, words[0])) and not element.row]
    return _worded_first(nearest[0] if nearest else rows[-1]) if rows else []


def _options(key: str, control: Element, page: Page, is_lasting: bool) -> Iterator[dict[str, str]]:
    labels = _worded_first([name for name in dict.fromkeys(names_of(control, page)) if name.strip()])
    if control.node.resource_id in labels[:-1]:
        labels = [*(label for label in labels if label != control.node.resource_id), control.node.resource_id]
    rows = row_of(control, page)
    needs_row = bool(rows) and _belongs_to_a_record(control, page, rows[0], is_lasting)
    for role in ({}, {"role": control.role}):
        if not needs_row:
            yield from ({key: label, **role} for label in labels if label != control.node.resource_id)
        yield from ({key: label, "row": row, **role} for label in labels for row in rows)
        if not needs_row and control.node.resource_id and control.scroller is None:
            yield {key: control.node.resource_id, **role}


def _belongs_to_a_record(control: Element, page: Page, row: str, is_lasting: bool) -> bool:
    """Whether a control needs its row even while it is the only one of its name, as the last Delete of a list does."""
    if control.role not in ("button", "switch") or is_whole_row(control, page):
        return False
    if control.owner is not None or control.row:
        # "Increase Hour" says its row itself. A checkbox that is named after its row is still known as that row's.
        return control.role == "switch" or f" {row} " not in f" {control.name} "
    is_heading = row.startswith(page.title or "\n")
    return not page.is_dialog and not is_heading and (is_lasting or not any(map(str.isdigit, row)))


def _worded_first(names: list[str]) -> list[str]:
    """A bare number, such as an alarm's time, says too little. It comes after the names that add words to it."""
    if not names or any(map(str.isalpha, names[0])):
        return names
    return sorted(names, key=lambda name: not (name.startswith(f"{names[0]}, ") and any(map(str.isalpha, name))))
