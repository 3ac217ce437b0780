"""Templates that only the varied tasks have. Their words are all in `wordings.yaml`."""

from backtrack_agent.phone.apps import bank, contacts, notes, settings, shop
from backtrack_agent.phone.apps.installed import APPS
from backtrack_agent.phone.apps.samples import coin
from backtrack_agent.phone.kit.widgets import Row
from backtrack_agent.phone.tasks.goals import Create, Goal, Read
from backtrack_agent.phone.tasks.templates.draw import Draw, templates
from backtrack_agent.phone.tasks.templates.system import SETTINGS, SWITCHES

_TITLES = ("Recipes", "Birthday plans", "Things to fix", "Budget", "Songs", "Camping", "Questions for Jo", "Diary")
_SETTING_SCREENS = {"font_size": "display", "ringtone": "sound", "media_volume": "sound", "spelling": "system"}
_OPENED = ("Settings", "Contacts", "Messages", "Notes", "Clock", "Shop", "Bank", "Tasks")


def add_empty_note(draw: Draw) -> Goal:
    return Goal("", (Create("notes", {"title": draw.random.choice(_TITLES)}),))


def ask_switch(draw: Draw) -> Goal:
    key, asked = draw.random.choice(list(SWITCHES)), coin(draw.random, 0.7)
    rows = ((screen, row) for screen in settings.APP.screens for row in screen.body if isinstance(row, Row))
    screen = next(screen for screen, row in rows if row.toggle and row.toggle.key == key)
    answer = "yes" if draw.value(SETTINGS, key) == asked else "no"
    return Goal("", (Read(screen.name, SETTINGS),), answer, terms={"key": key, "value": asked})


def ask_setting(draw: Draw) -> Goal:
    key, screen = draw.random.choice(list(_SETTING_SCREENS.items()))
    return Goal("", (Read(screen, SETTINGS),), str(draw.value(SETTINGS, key)), terms={"key": key})


def ask_contact(draw: Draw) -> Goal:
    (ref, person), key = draw.record("contacts"), draw.random.choice(("phone", "email"))
    return Goal("", (Read("contact", ref),), str(person[key]), terms={"key": key})


def ask_price(draw: Draw) -> Goal:
    ref, product = draw.record("products")
    return Goal("", (Read("product", ref),), f"${product['price']}")


def ask_bill(draw: Draw) -> Goal:
    ref, bill = draw.record("bills")
    return Goal("", (Read("bill", ref),), f"${bill['amount']}")


def open_app(draw: Draw) -> Goal:
    app = draw.random.choice([app for app in APPS if app.label in _OPENED])
    return Goal("", (Read(app.screens[0].name, app.prefs_ref),), terms={"app": app.label})


TEMPLATES = (
    *templates([notes.APP], add_empty_note),
    *templates([settings.APP], ask_switch, ask_setting),
    *templates([contacts.APP], ask_contact),
    *templates([shop.APP], ask_price),
    *templates([bank.APP], ask_bill),
    *templates([], open_app),
)
