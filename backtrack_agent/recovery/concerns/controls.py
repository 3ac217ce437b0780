"""Whether a control's own words say that it cannot be taken back."""

from collections.abc import Iterator

from backtrack_agent.recovery.concerns.labels import (
    command_in,
    homograph_in,
    is_offer,
    offers_at_a_price,
    says_no,
    says_yes,
)
from backtrack_agent.recovery.concerns.phrases import length_in_words
from backtrack_agent.recovery.concerns.vocabulary import Vocabulary
from backtrack_agent.screen.actions import quote
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page
from backtrack_agent.screen.tree import Node
from backtrack_agent.screen.wording import readable, words_of_id

# A row with more words than this is content, such as a message that mentions paying, unless a command leads it.
_COMMAND_WORDS = 5
_BARE_WORDS = 2


def concern_of_control(element: Element, page: Page, known: Vocabulary) -> str | None:
    # A web page's tabs are guessed from their colours, so a row of buttons with Pay in it can pass for tabs.
    if element.role == "field" or (element.role == "tab" and not element.is_push_button):
        return None
    if word := next(_commands(element, page, known), None):
        return f"{quote(element.label)} may be irreversible ({word})"
    texts = own_texts(element)
    said, is_one_label = " ".join(texts), element.is_push_button or (element.scroller is None and len(texts) == 1)
    if element.role == "button" and (is_offer(said) or (is_one_label and offers_at_a_price(said))):
        return f"{quote(element.label)} may be irreversible (a price)"
    return None


def own_texts(element: Element) -> list[str]:
    """Its own words and those of the views inside it, apart from other controls."""
    texts = (readable(text).strip() for part in _parts(element.node) for text in (part.text, part.description))
    return list(dict.fromkeys(filter(None, texts)))


def is_wordless(element: Element) -> bool:
    return not any(map(str.isalnum, "".join(own_texts(element))))


def _parts(node: Node) -> Iterator[Node]:
    yield node
    for child in node.children:
        # A wrapper passes its taps on to the control that fills it.
        if not (child.clickable or child.editable) or child.bounds.area >= node.bounds.area * 0.6:
            yield from () if child.editable else _parts(child)


def _commands(element: Element, page: Page, known: Vocabulary) -> Iterator[str]:
    texts = own_texts(element)
    if texts and all(map(says_no, texts)):
        return
    if own := known.own(element.id_words):
        yield own.words
    # "Allow notifications" on a switch is put back with one tap.
    is_setting = element.role in ("switch", "radio") and not element.is_push_button
    for at, text in enumerate(texts):
        command = known.own(text) if is_setting else known.command_in(text)
        # A price, a count or an avatar's letter can come before the label.
        is_label = all(len(earlier) == 1 or is_offer(earlier) or earlier.isdigit() for earlier in texts[:at])
        if command and not _is_prose(text, element, is_label, command.leads):
            yield command.words
    if is_setting:
        return
    if word := homograph_in(element.name, " ".join(other.name for other in page.elements)):
        yield word
    if is_wordless(element) or all(map(says_yes, texts)):
        ids = (command_in(words_of_id(part.resource_id), is_id=True) for part in _parts(element.node))
        yield from (command.words for command in ids if command)


def _is_prose(text: str, element: Element, is_label: bool, is_led: bool) -> bool:
    """Whether a text only mentions a command, as a message or the summary under a setting does."""
    if element.is_push_button:
        return False
    is_row, length = element.scroller is not None and bool(element.node.children), length_in_words(text)
    if not is_label:
        return length > (_BARE_WORDS if is_row else _COMMAND_WORDS)
    return (is_row or element.role == "text") and length > _COMMAND_WORDS and not is_led
