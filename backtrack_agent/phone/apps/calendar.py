"""Calendar: an agenda, and an event form with several pickers."""

from random import Random

from backtrack_agent.phone.apps.samples import coin
from backtrack_agent.phone.kit.data import Record
from backtrack_agent.phone.kit.effects import Go, Save
from backtrack_agent.phone.kit.screens import (
    App,
    Form,
    Question,
    Screen,
    Table,
    delete_dialog,
    entry,
    link,
    menu,
    opens,
    overflow,
)
from backtrack_agent.phone.kit.widgets import Button, Choice, Field, Label, Row, Rows, Stepper, switch

DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
REMINDERS = ("No reminder", "10 minutes before", "1 hour before", "1 day before")
PLACES = ("Room 4", "Town Hall", "Riverside Cafe", "Main Library", "Sports Center", "Studio B", "Elm Clinic")
_TITLES = (
    "Dentist",
    "Team sync",
    "Yoga",
    "Book club",
    "Haircut",
    "Piano lesson",
    "Car service",
    "Quiz night",
    "Tennis",
)


def _events(random: Random) -> list[Record]:
    return [
        {
            "title": title,
            "day": random.choice(DAYS),
            "hour": random.randint(8, 19),
            "place": random.choice(PLACES),
            "reminder": random.choice(REMINDERS),
        }
        for title in random.sample(_TITLES, random.randint(5, 9))
    ]


def _start(event: Record) -> int:
    return DAYS.index(str(event["day"])) * 24 + int(event["hour"])


_FIELDS = (
    Field("Add title", "title"),
    Choice("Day", "day", DAYS, "calendar_blank_outline", confirm=True),
    Stepper("Start time", "hour", 0, 23, shown="{}:00"),
    Field("Add location", "place"),
    Choice("Reminder", "reminder", REMINDERS, "bell_outline"),
)
_DONE = (Button("Done", (Save(),), "check"),)
_LEAVE = Question("Leave without saving?", "Changes to this event will be lost.", "Leave", "Stay")
_BLANK: Record = {"title": "", "day": "Monday", "hour": 12, "place": "", "reminder": "No reminder"}

APP = App(
    "Calendar",
    "org.virtualphone.calendar",
    "calendar_month",
    "#a8386b",
    prefs=lambda random: {"week_start": random.choice(("Sunday", "Monday")), "week_numbers": coin(random)},
    tables=(Table("events", _events),),
    screens=(
        Screen(
            "agenda",
            "This week",
            (Rows("events", link("{title}", "event", "{day}, {hour}:00", "calendar_blank_outline"), order=_start),),
            actions=(overflow("main_menu"),),
            fab=opens("New event", "new_event", "plus"),
        ),
        menu("main_menu", entry("Settings", Go("options"))),
        Screen(
            "event",
            "Event",
            (
                Label("{title}", "display"),
                Row("{day}, {hour}:00", icon="clock_outline"),
                Row("{place}", "Location", "map_marker_outline"),
                Row("{reminder}", icon="bell_outline"),
            ),
            about_record=True,
            actions=(opens("Edit", "edit_event", "pencil_outline"), opens("Delete", "delete_event", "delete_outline")),
        ),
        delete_dialog("delete_event", Question("Delete this event?", "", "Delete")),
        Screen(
            "edit_event",
            "Edit event",
            _FIELDS,
            about_record=True,
            actions=_DONE,
            form=Form(on_back=_LEAVE, required=("title",)),
        ),
        Screen(
            "new_event", "New event", _FIELDS, actions=_DONE, form=Form("events", _BLANK, _LEAVE, required=("title",))
        ),
        Screen(
            "options",
            "Calendar settings",
            (
                Choice("Start of the week", "week_start", ("Saturday", "Sunday", "Monday")),
                switch("Show week numbers", "week_numbers"),
            ),
        ),
    ),
)
