"""Clock: remembered tabs, a label that ticks, and a form that Back discards without asking."""

from dataclasses import replace
from random import Random

from backtrack_agent.phone.apps.samples import coin
from backtrack_agent.phone.kit.data import Record
from backtrack_agent.phone.kit.effects import Delete, Go, Save, Snack
from backtrack_agent.phone.kit.screens import App, Form, Screen, Tab, Table, entry, menu, opens, overflow
from backtrack_agent.phone.kit.widgets import (
    Button,
    Choice,
    Field,
    Label,
    Row,
    Rows,
    Stepper,
    Ticker,
    Toggle,
    search,
    switch,
)

REPEATS = ("Once", "Every day", "Weekdays", "Weekends")
SNOOZES = ("5 minutes", "10 minutes", "15 minutes", "20 minutes", "30 minutes")
_LABELS = ("Wake up", "Gym", "School run", "Medicine", "Stand-up", "Walk the dog", "Piano")
_CITIES = "Athens Berlin Cairo Chicago Delhi Dubai Lagos Lima Lisbon London Nairobi Oslo Paris Seoul Sydney Tokyo"
_TIME = "{hour}:{minute:02d}"


def _alarms(random: Random) -> list[Record]:
    count = random.randint(3, 5)
    return [
        {
            "label": label,
            "hour": hour,
            "minute": random.randrange(0, 60, 15),
            "repeat": random.choice(REPEATS),
            "vibrate": coin(random),
            "enabled": coin(random),
        }
        for label, hour in zip(random.sample(_LABELS, count), random.sample(range(5, 21), count), strict=True)
    ]


def _cities(random: Random) -> list[Record]:
    shown = random.sample(_CITIES.split(), 2)
    return [{"name": name, "shown": name in shown} for name in _CITIES.split()]


def _prefs(random: Random) -> Record:
    return {"snooze": random.choice(SNOOZES), "gradual": coin(random), "timer": random.randint(4, 12)}


_ALARM = Row(_TIME, "{label} · {repeat}", "alarm", do=(Go("alarm"),), toggle=Toggle("enabled"))
_ALARMS = Rows("alarms", _ALARM, order=lambda row: int(row["hour"]) * 60 + int(row["minute"]))
_WORLD = (Ticker(), Rows("cities", Row("{name}", icon="earth"), lambda row, _: bool(row["shown"])))
_TIMER = (Label("{timer}:00", "display"), Stepper("Minutes", "timer", 1, 60))
_BLANK: Record = {"label": "", "hour": 7, "minute": 0, "repeat": "Once", "vibrate": True, "enabled": True}
_NEW_ALARM = Screen(
    "new_alarm",
    "New alarm",
    (
        Label(_TIME, "display"),
        Stepper("Hour", "hour", 0, 23, wraps=True),
        Stepper("Minute", "minute", 0, 45, 15, "{:02d}", wraps=True),
        Field("Label", "label"),
        Choice("Repeat", "repeat", REPEATS, "repeat", confirm=True),
        switch("Vibrate", "vibrate", icon="vibrate"),
    ),
    footer=(Button("Save", (Save(),), id="save"),),
    form=Form("alarms", _BLANK, done="Alarm set"),
)

APP = App(
    "Clock",
    "com.android.deskclock",
    "clock_outline",
    "#5b55b8",
    prefs=_prefs,
    tables=(Table("alarms", _alarms), Table("cities", _cities)),
    screens=(
        Screen(
            "desk_clock",
            "Clock",
            actions=(overflow("main_menu"),),
            tabs=(
                Tab("Alarm", (_ALARMS,), "alarm", opens("Add alarm", "new_alarm", "plus")),
                Tab("World clock", _WORLD, "earth", opens("Add city", "cities", "plus")),
                Tab("Timer", _TIMER, "timer_sand"),
            ),
            remembers_tab=True,
        ),
        menu("main_menu", entry("Settings", Go("options"))),
        _NEW_ALARM,
        replace(
            _NEW_ALARM,
            name="alarm",
            title="Edit alarm",
            about_record=True,
            actions=(Button("Delete alarm", (Delete(), Snack("Alarm deleted")), "delete_outline"),),
            form=Form(),
        ),
        Screen(
            "cities",
            "Cities",
            (search("Search for a city"), Rows("cities", Row("{name}", toggle=Toggle("shown", "checkbox")))),
        ),
        Screen(
            "options",
            "Clock settings",
            (Choice("Snooze length", "snooze", SNOOZES), switch("Gradually increase volume", "gradual")),
        ),
    ),
)
