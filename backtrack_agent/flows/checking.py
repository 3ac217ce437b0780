"""Deciding whether a flow's check holds on the device."""

from collections.abc import Sequence
from itertools import takewhile

from backtrack_agent.flows.driver import Driver, Misfit
from backtrack_agent.flows.flow import Item
from backtrack_agent.flows.lookup import controls_for, in_front, witnesses
from backtrack_agent.flows.shell import misprint
from backtrack_agent.flows.steps import Check
from backtrack_agent.recovery.signs import is_waiting, passing_text
from backtrack_agent.recovery.words import plain
from backtrack_agent.screen.actions import quote
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page


def require(check: Check, driver: Driver, waits: bool) -> None:
    """Raises `Misfit` unless the check holds."""
    if check.shell:
        if wrong := misprint(check, driver.session.device):
            raise Misfit(f"expected that {wrong}")
    elif check.lacks:
        _require_absence(check, driver, waits)
    elif not any(seen.passing for page in driver.since_action for seen in witnesses(check, page)):
        _require_presence(check, driver, waits)


def _require_presence(check: Check, driver: Driver, waits: bool) -> None:
    def pick(page: Page) -> list[Element]:
        return [seen for seen in witnesses(check, page) if not (_is_by_value(check, seen) and driver.is_draft(seen))]

    if not (found := driver.find(pick, scrolls=not check.page, waits=waits)):
        raise Misfit(f"expected that {check.expectation}. {_what_is_shown(check, driver.page)}")
    if any(witness is element for witness in found for element in in_front(driver.page)):
        driver.claim_dialog()


def _is_by_value(check: Check, element: Element) -> bool:
    """Whether a check that does not ask for a field's text is met by that."""
    if check.contains:
        return plain(check.contains) in plain(element.value)
    return check.state is None and plain(check.shows or "") == plain(element.value)


def _require_absence(check: Check, driver: Driver, waits: bool) -> None:
    """A question, a spinner or a blank page lacks everything, and so shows nothing."""
    driver.get_past_popups()
    if not driver.find(lambda page: page.elements and not is_waiting(page), scrolls=False):
        raise Misfit(f"the page shows nothing, so it cannot show that {check.expectation}")

    def is_there(page: Page) -> bool:
        return bool(witnesses(check, page))

    if driver.find(is_there, waits=False) and not (
        driver.find(lambda page: not driver.is_interrupted and not is_there(page), scrolls=False, waits=waits)
        and not driver.find(is_there, waits=False)
    ):
        raise Misfit(f"expected that {check.expectation}")
    if driver.is_interrupted and driver.page.question:
        raise Misfit(
            f"{page_in_words(driver.page)} is in front, so nothing shows that {check.expectation}. "
            "If that dialog is meant, check its `page` first"
        )


def checks_first_in(items: Sequence[Item]) -> list[Check]:
    """The checks of what the page has that come before the next step."""
    checks = takewhile(lambda item: isinstance(item, Check), items)
    return [check for check in checks if isinstance(check, Check) and not check.lacks and not check.shell]


def fits(item: Item, page: Page) -> bool:
    """Whether a page, as it is, has what a step or a check names."""
    if isinstance(item, Check):
        return not item.lacks and bool(witnesses(item, page))
    return bool(item.label and controls_for(item, page))


def page_in_words(page: Page) -> str:
    if page.is_home:
        return "the home screen"
    kind = "dialog" if page.is_dialog else "page"
    return f"the {kind} {quote(page.title)}" if page.title else f"the {kind}"


def _what_is_shown(check: Check, page: Page) -> str:
    if drafts := witnesses(check, page):
        return f"Only the field {quote(drafts[0].name)} has it, as it was typed. To check a field, give its `state`"
    if check.state is not None and (found := witnesses(check.model_copy(update={"state": None}), page)):
        return f"It is {quote(max((element.state for element in found), key=len))}"
    said = " ".join(passing_text(page))
    return f"The device shows {page_in_words(page)}" + (f", and says {quote(said)}" if said else "")
