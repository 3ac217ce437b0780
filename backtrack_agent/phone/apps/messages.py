"""Messages: chats that send at once, and archiving with an Undo."""

from random import Random

from backtrack_agent.phone.apps.samples import coin, people
from backtrack_agent.phone.kit.data import Record, Scope, Store
from backtrack_agent.phone.kit.effects import Go, Save, Set, Snack
from backtrack_agent.phone.kit.screens import (
    App,
    Form,
    Question,
    Screen,
    Table,
    delete_dialog,
    entry,
    menu,
    opens,
    overflow,
)
from backtrack_agent.phone.kit.widgets import Button, Field, Label, Row, Rows, search, switch

_OPENINGS = (
    "Are we still on for tonight?",
    "Thanks for the lift yesterday",
    "Can you call me when you're free?",
    "The parcel has arrived",
    "Happy birthday! \U0001f389",
    "Running ten minutes late",
    "Did you see the game?",
    "Lunch next week?",
    "I left the keys with Jo",
    "Photos are in the shared album",
    "How did the interview go?",
    "Don't forget the tickets",
)


def _threads(random: Random) -> list[Record]:
    names = people(random, random.randint(8, 12))
    return [
        {"name": name, "received": opening, "archived": index >= len(names) - 2, "muted": False}
        for index, (name, opening) in enumerate(zip(names, random.sample(_OPENINGS, len(names)), strict=True))
    ]


def _start_thread(store: Store, message: Record) -> None:
    threads = store["threads"]
    if all(thread["name"] != message["recipient"] for thread in threads.values()):
        # Negative ids cannot clash with that of a deleted thread.
        thread: Record = {"name": message["recipient"], "received": "", "archived": False, "muted": False}
        threads[-len(store["messages"])] = thread


def _preview(thread: Scope) -> str:
    sent = [row["message"] for row in thread.rows("messages") if row["recipient"] == thread["name"]]
    return f"You: {sent[-1]}" if sent else str(thread["received"])


_THREAD = Row("{name}", _preview, "avatar", do=(Go("chat"),), hold=(Go("thread_menu"),))
_ARCHIVE = (Set("archived", True), Snack("Conversation archived", undo=Set("archived", False)))
_THREAD_ACTIONS = (
    entry("Archive", *_ARCHIVE, icon="archive_arrow_down_outline", when=lambda row: not row["archived"]),
    entry("Unarchive", Set("archived", False), icon="archive_arrow_up_outline", when=lambda row: bool(row["archived"])),
    entry("Delete", Go("delete_thread"), icon="delete_outline"),
)

APP = App(
    "Messages",
    "com.android.messaging",
    "message_text",
    "#0b6bcb",
    prefs=lambda random: {"delivery_reports": coin(random), "link_previews": coin(random)},
    tables=(Table("threads", _threads, automatic=True), Table("messages", lambda _: [])),
    screens=(
        Screen(
            "conversations",
            "Messages",
            (search("Search conversations"), Rows("threads", _THREAD, lambda row, _: not row["archived"])),
            actions=(overflow("main_menu"),),
            fab=opens("Start chat", "compose", "message_plus_outline"),
        ),
        menu("main_menu", entry("Archived", Go("archived")), entry("Settings", Go("options"))),
        Screen("archived", "Archived", (Rows("threads", _THREAD, lambda row, _: bool(row["archived"])),)),
        Screen("thread_menu", "{name}", _THREAD_ACTIONS, "sheet", about_record=True),
        delete_dialog("delete_thread", Question("Delete this conversation?", "This can't be undone.", "Delete")),
        Screen(
            "chat",
            "{name}",
            (
                Label("{received}", "received"),
                Rows(
                    "messages",
                    Label("{message}", "sent"),
                    lambda row, chat: row["recipient"] == chat["name"],
                    empty="",
                ),
            ),
            about_record=True,
            actions=(opens("Details", "details", "information_outline"),),
            footer=(Field("Text message", "message", send=(Save(),)),),
            form=Form(
                "messages",
                {"recipient": lambda thread: thread["name"], "message": ""},
                required=("message",),
                irreversible="send",
                stays=True,
            ),
        ),
        Screen(
            "details", "Details", (Label("{name}", "display"), switch("Mute notifications", "muted")), about_record=True
        ),
        Screen(
            "compose",
            "New conversation",
            (Field("To", "recipient"), Field("Message", "message", "long")),
            footer=(Button("Send", (Save(),), id="send_button"),),
            form=Form(
                "messages",
                {"recipient": "", "message": ""},
                Question("Delete draft?", "", "Delete draft", "Cancel"),
                required=("recipient", "message"),
                irreversible="send",
                after=_start_thread,
                done="Message sent",
            ),
        ),
        Screen(
            "options",
            "Message settings",
            (switch("Delivery reports", "delivery_reports"), switch("Link previews", "link_previews")),
        ),
    ),
)
