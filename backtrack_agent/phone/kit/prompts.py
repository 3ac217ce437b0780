"""The dialogs that the kit opens by itself: choices, and questions about a form."""

from backtrack_agent.phone.kit.data import Value
from backtrack_agent.phone.kit.effects import Close, Pick, Save, Set
from backtrack_agent.phone.kit.screens import Question, Screen
from backtrack_agent.phone.kit.widgets import Button, Choice, Label, Option

DISCARD = (Close(), Close())
CONFIRM = (Close(), Save(confirmed=True))
CANCEL = (Close(),)


def choice_dialog(choice: Choice, marked: Value) -> Screen:
    """The radio buttons of a choice, named after its key."""
    options = tuple(
        Option(
            option,
            option == marked,
            (Pick(choice.key, option),) if choice.confirm else (Close(), Set(choice.key, option)),
        )
        for option in choice.options
    )
    buttons = [Button("Cancel", CANCEL)]
    if choice.confirm:
        buttons.append(Button("OK", (Close(), Set(choice.key, marked))))
    return Screen(choice.key, choice.label, options, "dialog", footer=tuple(buttons), prompt="choice")


def question_dialog(question: Question, discards: bool) -> Screen:
    """Asks whether to discard the form underneath, or whether to submit it."""
    return Screen(
        "question",
        question.title,
        (Label(question.message),) if question.message else (),
        "dialog",
        footer=(Button(question.no, CANCEL), Button(question.yes, DISCARD if discards else CONFIRM)),
        prompt="discard" if discards else "confirm",
    )
