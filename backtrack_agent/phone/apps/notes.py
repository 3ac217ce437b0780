"""Notes: an editor that saves on Back, a button with no label, and a sketch pad with no tree."""

from random import Random

from backtrack_agent.phone.kit.data import Record
from backtrack_agent.phone.kit.effects import Go, Set, Snack
from backtrack_agent.phone.kit.screens import App, Form, Question, Screen, Tab, Table, delete_dialog, entry, opens
from backtrack_agent.phone.kit.widgets import Choice, Field, Row, Rows

COLORS = ("Plain", "Yellow", "Green", "Blue", "Pink")
_NOTES = (
    ("Groceries", "Eggs, rice, lemons"),
    ("Gift ideas", "Scarf or a cookbook"),
    ("Books to read", "Start with the short ones"),
    ("Packing list", "Charger, passport, hat"),
    ("Garden", "Plant tulips in October"),
    ("Workout", "Squats and a short run"),
    ("Car", "Check the tyre pressure"),
    ("Pancakes", "Flour, milk, two eggs"),
    ("Movies", "Something with robots"),
    ("Meeting notes", "Budget is due on Friday"),
    ("Paint colors", "Sage for the hallway"),
    ("Trip plan", "Train first, then ferry"),
)


def _notes(random: Random) -> list[Record]:
    chosen = random.sample(_NOTES, random.randint(7, 12))
    return [
        {"title": title, "body": body, "color": random.choice(COLORS), "pinned": False, "archived": index < 2}
        for index, (title, body) in enumerate(chosen)
    ]


_NOTE = Row(
    lambda note: str(note["title"]) or "Untitled",
    "{body}",
    "note_text_outline",
    do=(Go("note"),),
    hold=(Go("note_menu"),),
    trailing=lambda note: "Pinned" if note["pinned"] else "",
)
_CURRENT = Rows("notes", _NOTE, lambda row, _: not row["archived"], lambda row: not row["pinned"])
_EDITOR = (Field("Title", "title"), Field("Note", "body", "long"), Choice("Color", "color", COLORS, "palette_outline"))
_ARCHIVE = (Set("archived", True), Snack("Note archived", undo=Set("archived", False)))
_ACTIONS = (
    entry("Pin", Set("pinned", True), icon="pin_outline", when=lambda note: not note["pinned"]),
    entry("Unpin", Set("pinned", False), icon="pin_off_outline", when=lambda note: bool(note["pinned"])),
    entry("Archive", *_ARCHIVE, icon="archive_arrow_down_outline", when=lambda note: not note["archived"]),
    entry("Restore", Set("archived", False), icon="archive_arrow_up_outline", when=lambda note: bool(note["archived"])),
    entry("Delete", Go("delete_note"), icon="delete_outline"),
)
_BLANK: Record = {"title": "", "body": "", "color": "Plain", "pinned": False, "archived": False}

APP = App(
    "Notes",
    "org.virtualphone.notes",
    "note_text",
    "#946200",
    prefs=lambda _: {},
    tables=(Table("notes", _notes),),
    screens=(
        Screen(
            "notes",
            "Notes",
            actions=(opens("Sketch", "sketch", "draw"),),
            tabs=(
                Tab("All notes", (_CURRENT,), fab=opens("", "new_note", "plus")),
                Tab("Archive", (Rows("notes", _NOTE, lambda row, _: bool(row["archived"])),)),
            ),
        ),
        Screen("note", "Edit note", _EDITOR, about_record=True, form=Form(on_back="save")),
        Screen("new_note", "New note", _EDITOR, form=Form("notes", _BLANK, on_back="save")),
        Screen("note_menu", "{title}", _ACTIONS, "sheet", about_record=True),
        delete_dialog("delete_note", Question("Delete note forever?", "", "Delete")),
        Screen("sketch", "Draw with your finger", kind="canvas"),
    ),
)
