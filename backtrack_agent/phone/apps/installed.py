"""The apps that every virtual phone has."""

from backtrack_agent.phone.apps import bank, calendar, clock, contacts, files, messages, notes, settings, shop, todo

APPS = (
    settings.APP,
    contacts.APP,
    messages.APP,
    notes.APP,
    clock.APP,
    files.APP,
    shop.APP,
    bank.APP,
    calendar.APP,
    todo.APP,
)
