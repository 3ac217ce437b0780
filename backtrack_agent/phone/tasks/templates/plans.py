"""Tasks in Notes, Calendar and Tasks."""

from backtrack_agent.phone.apps import calendar, notes, settings, todo
from backtrack_agent.phone.tasks.goals import Change, Create, Goal, Read, Remove
from backtrack_agent.phone.tasks.templates.draw import Draw, templates

_NOTE_TITLES = ("Parking", "Ideas", "Reminder", "Weekend", "Errands", "For later", "Locker")
_NOTE_BODIES = ("Level 3, row F", "Try the new bakery", "Bring cash", "Ask about the roof", "Second door on the left")
_EVENTS = ("Picnic", "Eye test", "Choir", "Job interview", "Pottery", "Vet visit", "Bike ride")
_CHORES = ("Buy stamps", "Walk the dog", "Change the sheets", "Mow the lawn", "Descale the kettle", "Iron shirts")


def add_note(draw: Draw) -> Goal:
    title, body = draw.random.choice(_NOTE_TITLES), draw.random.choice(_NOTE_BODIES)
    wordings = (
        f'Create a note titled "{title}" that says "{body}"',
        f'Write a new note with the title "{title}" and the text "{body}"',
    )
    return draw.goal(wordings, Create("notes", {"title": title, "body": body}))


def pin_note(draw: Draw) -> Goal:
    ref, note = draw.record("notes", lambda row: not row["archived"])
    return draw.goal(
        (f"Pin the {note['title']} note", f"In Notes, pin {note['title']} to the top"), Change(ref, "pinned", True)
    )


def color_note(draw: Draw) -> Goal:
    ref, note = draw.record("notes", lambda row: not row["archived"])
    change = draw.another(ref, "color", notes.COLORS[1:])
    return draw.goal(
        (
            f"Change the color of the {note['title']} note to {change.value}",
            f"Make my {note['title']} note {change.value}",
        ),
        change,
    )


def restore_note(draw: Draw) -> Goal:
    ref, note = draw.record("notes", lambda row: row["archived"])
    wordings = (
        f"Restore the {note['title']} note from the archive",
        f"Take my {note['title']} note out of the archive",
    )
    return draw.goal(wordings, Change(ref, "archived", False))


def add_event(draw: Draw) -> Goal:
    title, day, hour = draw.random.choice(_EVENTS), draw.random.choice(calendar.DAYS), draw.random.randint(10, 15)
    wordings = (f'Add an event "{title}" on {day} at {hour}:00', f'Put "{title}" in my calendar for {day}, {hour}:00')
    return draw.goal(wordings, Create("events", {"title": title, "day": day, "hour": hour}))


def move_event(draw: Draw) -> Goal:
    ref, event = draw.record("events")
    change = draw.another(ref, "day", calendar.DAYS)
    return draw.goal(
        (
            f"Move the {event['title']} event to {change.value}",
            f"In Calendar, reschedule {event['title']} to {change.value}",
        ),
        change,
    )


def delete_event(draw: Draw) -> Goal:
    ref, event = draw.record("events")
    return draw.goal((f"Delete the {event['title']} event", f"Remove {event['title']} from my calendar"), Remove(ref))


def ask_event_place(draw: Draw) -> Goal:
    ref, event = draw.record("events")
    wordings = (
        f"Where is the {event['title']} event in my calendar?",
        f"Check Calendar: what is the location of {event['title']}?",
    )
    return draw.goal(wordings, Read("event", ref), answer=event["place"])


def add_todo(draw: Draw) -> Goal:
    title = draw.random.choice(_CHORES)
    return draw.goal(
        (f'Add the task "{title}"', f'Put "{title}" on my list in Tasks'), Create("todos", {"title": title})
    )


def complete_todo(draw: Draw) -> Goal:
    ref, task = draw.record("todos", lambda row: not row["done"])
    return draw.goal(
        (f"Mark the task {task['title']} as done", f"In Tasks, tick off {task['title']}"), Change(ref, "done", True)
    )


def prioritize_todo(draw: Draw) -> Goal:
    ref, task = draw.record("todos", lambda row: not row["done"])
    change = draw.another(ref, "priority", todo.PRIORITIES)
    return draw.goal(
        (
            f"Set the priority of the task {task['title']} to {change.value}",
            f"In Tasks, give {task['title']} {change.value} priority",
        ),
        change,
    )


def note_event_place(draw: Draw) -> Goal:
    ref, event = draw.record("events")
    title = draw.random.choice(_NOTE_TITLES)
    wordings = (
        f'Find the location of {event["title"]} in Calendar and make it the text of a new note titled "{title}"',
        f'Create a note "{title}" that holds only the location of my {event["title"]} event',
    )
    return draw.goal(wordings, Read("event", ref), Create("notes", {"title": title, "body": event["place"]}))


def focus_time(draw: Draw) -> Goal:
    change, state = draw.flip(settings.APP.prefs_ref, "do_not_disturb")
    title = draw.random.choice(_CHORES)
    wordings = (
        f'Turn {state} Do Not Disturb, then add the task "{title}"',
        f'Switch Do Not Disturb {state} and put "{title}" in Tasks',
    )
    return draw.goal(wordings, change, Create("todos", {"title": title}))


TEMPLATES = (
    *templates([notes.APP], add_note, pin_note, color_note, restore_note),
    *templates([calendar.APP], add_event, move_event, delete_event, ask_event_place),
    *templates([todo.APP], add_todo, complete_todo, prioritize_todo),
    *templates([calendar.APP, notes.APP], note_event_place),
    *templates([settings.APP, todo.APP], focus_time),
)
