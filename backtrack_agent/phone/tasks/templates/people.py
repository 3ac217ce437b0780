"""Tasks in Contacts and Messages."""

from backtrack_agent.phone.apps import contacts, messages, samples
from backtrack_agent.phone.tasks.goals import Change, Create, Goal, Read, Remove
from backtrack_agent.phone.tasks.templates.draw import Draw, templates

_TEXTS = (
    "On my way",
    "See you at noon",
    "Call me later",
    "Thanks a lot",
    "I'll be late",
    "Sounds good",
    "Good luck today",
)


def add_contact(draw: Draw) -> Goal:
    known = {row["name"] for row in draw.store["contacts"].values()}
    name = next(name for name in samples.people(draw.random, len(known) + 1) if name not in known)
    number = samples.phone_number(draw.random)
    wordings = (
        f'Add a contact named "{name}" with the number "{number}"',
        f'Save "{name}" to my contacts, phone "{number}"',
    )
    return draw.goal(wordings, Create("contacts", {"name": name, "phone": number}))


def change_number(draw: Draw) -> Goal:
    ref, person = draw.record("contacts")
    change = draw.another(ref, "phone", [samples.phone_number(draw.random) for _ in range(3)])
    wordings = (
        f'Change {person["name"]}\'s phone number to "{change.value}"',
        f'{person["name"]} has a new number, "{change.value}". Update the contact',
    )
    return draw.goal(wordings, change)


def favorite_contact(draw: Draw) -> Goal:
    ref, person = draw.record("contacts", lambda row: not row["favorite"])
    wordings = (f"Add {person['name']} to my favorite contacts", f"In Contacts, make {person['name']} a favorite")
    return draw.goal(wordings, Change(ref, "favorite", True))


def group_contact(draw: Draw) -> Goal:
    ref, person = draw.record("contacts")
    change = draw.another(ref, "group", contacts.GROUPS[1:])
    wordings = (
        f"Put the contact {person['name']} in the {change.value} group",
        f"Change {person['name']}'s contact group to {change.value}",
    )
    return draw.goal(wordings, change)


def delete_contact(draw: Draw) -> Goal:
    ref, person = draw.record("contacts")
    return draw.goal((f"Delete the contact {person['name']}", f"Remove {person['name']} from my contacts"), Remove(ref))


def ask_company(draw: Draw) -> Goal:
    ref, person = draw.record("contacts")
    wordings = (
        f"Which company does my contact {person['name']} work for?",
        f"Look in Contacts: what is {person['name']}'s company?",
    )
    return draw.goal(wordings, Read("contact", ref), answer=person["company"])


def reply(draw: Draw) -> Goal:
    _, thread = draw.record("threads", lambda row: not row["archived"])
    text = draw.random.choice(_TEXTS)
    wordings = (f'Reply "{text}" to {thread["name"]}', f'Send {thread["name"]} the message "{text}"')
    return draw.goal(wordings, Create("messages", {"recipient": thread["name"], "message": text}))


def new_message(draw: Draw) -> Goal:
    number, text = samples.phone_number(draw.random), draw.random.choice(_TEXTS)
    wordings = (f'Text "{text}" to "{number}"', f'Start a chat with "{number}" and send "{text}"')
    return draw.goal(wordings, Create("messages", {"recipient": number, "message": text}))


def archive_conversation(draw: Draw) -> Goal:
    ref, thread = draw.record("threads", lambda row: not row["archived"])
    wordings = (
        f"Archive the conversation with {thread['name']}",
        f"In Messages, archive my chat with {thread['name']}",
    )
    return draw.goal(wordings, Change(ref, "archived", True))


def mute_conversation(draw: Draw) -> Goal:
    ref, thread = draw.record("threads", lambda row: not row["archived"])
    wordings = (
        f"Mute the conversation with {thread['name']}",
        f"In Messages, mute notifications from {thread['name']}",
    )
    return draw.goal(wordings, Change(ref, "muted", True))


def share_email(draw: Draw) -> Goal:
    ref, person = draw.record("contacts")
    _, thread = draw.record("threads", lambda row: not row["archived"] and row["name"] != person["name"])
    wordings = (
        f"Look up {person['name']}'s email in Contacts and text just the address to {thread['name']}",
        f"Send {thread['name']} a message with only the email address of my contact {person['name']}",
    )
    message = Create("messages", {"recipient": thread["name"], "message": person["email"]})
    return draw.goal(wordings, Read("contact", ref), message)


TEMPLATES = (
    *templates(
        [contacts.APP], add_contact, change_number, favorite_contact, group_contact, delete_contact, ask_company
    ),
    *templates([messages.APP], reply, new_message, archive_conversation, mute_conversation),
    *templates([contacts.APP, messages.APP], share_email),
)
