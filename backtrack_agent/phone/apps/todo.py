"""Tasks: ticking a box moves its row to another tab, and the editor saves on Back."""

from random import Random

from backtrack_agent.phone.kit.data import Record
from backtrack_agent.phone.kit.effects import Close, Go, Save
from backtrack_agent.phone.kit.screens import App, Form, Question, Screen, Tab, Table, delete_dialog, opens
from backtrack_agent.phone.kit.widgets import Button, Field, Radios, Row, Rows, Toggle, heading

PRIORITIES = ("Low", "Normal", "High")
_TITLES = (
    "Water the plants",
    "Renew passport",
    "Book flights",
    "Fix the bike",
    "Return library books",
    "Clean the oven",
    "Back up photos",
    "Wash the car",
    "Defrost the freezer",
    "Sort the recycling",
    "Oil the hinges",
)


def _todos(random: Random) -> list[Record]:
    return [
        {"title": title, "details": "", "priority": random.choice(PRIORITIES), "done": index < 2}
        for index, title in enumerate(random.sample(_TITLES, random.randint(7, 11)))
    ]


_TODO = Row("{title}", "{priority} priority", do=(Go("task"),), toggle=Toggle("done", "checkbox"))

APP = App(
    "Tasks",
    "org.virtualphone.tasks",
    "check_circle_outline",
    "#00708a",
    prefs=lambda _: {},
    tables=(Table("todos", _todos),),
    screens=(
        Screen(
            "task_list",
            "Tasks",
            tabs=(
                Tab(
                    "To do",
                    (Rows("todos", _TODO, lambda row, _: not row["done"]),),
                    fab=opens("Add task", "new_task", "plus"),
                ),
                Tab("Completed", (Rows("todos", _TODO, lambda row, _: bool(row["done"])),)),
            ),
        ),
        Screen(
            "new_task",
            "New task",
            (Field("What needs doing?", "title"),),
            "sheet",
            footer=(Button("Cancel", (Close(),)), Button("Add", (Save(),))),
            form=Form("todos", {"title": "", "details": "", "priority": "Normal", "done": False}, required=("title",)),
        ),
        Screen(
            "task",
            "Task",
            (
                Field("Title", "title"),
                Field("Add details", "details"),
                heading("Priority"),
                Radios("priority", PRIORITIES),
            ),
            about_record=True,
            actions=(opens("Delete", "delete_task", "delete_outline"),),
            form=Form(on_back="save"),
        ),
        delete_dialog("delete_task", Question("Remove this task?", "It can't be brought back.", "Remove", "Keep")),
    ),
)
