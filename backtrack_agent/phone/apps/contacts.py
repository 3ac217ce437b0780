"""Contacts: a long searchable list, and forms that ask before they discard."""

from random import Random

from backtrack_agent.phone.apps.samples import coin, email_of, people, phone_number
from backtrack_agent.phone.kit.data import Record
from backtrack_agent.phone.kit.effects import Go, Save, Set
from backtrack_agent.phone.kit.screens import (
    App,
    Form,
    Question,
    Screen,
    Tab,
    Table,
    delete_dialog,
    entry,
    link,
    menu,
    opens,
    overflow,
)
from backtrack_agent.phone.kit.widgets import Button, Choice, Field, Label, Picture, Row, Rows, search, switch

GROUPS = ("None", "Family", "Friends", "Work")
COMPANIES = ("Northwind", "Bluebird Labs", "Harbor Foods", "Atlas Travel", "Pine & Co", "Orbit Media")


def _contacts(random: Random) -> list[Record]:
    return [
        {
            "name": name,
            "phone": phone_number(random),
            "email": email_of(name),
            "company": random.choice(COMPANIES),
            "group": random.choice(GROUPS),
            "favorite": index < 2 or (index > 5 and coin(random, 0.15)),
        }
        for index, name in enumerate(people(random, random.randint(14, 22)))
    ]


_PERSON = link("{name}", "contact", icon="avatar")
_EVERYONE = (search("Search contacts"), Rows("contacts", _PERSON, order=lambda row: str(row["name"])))
_FIELDS = (
    Field("Name", "name"),
    Field("Phone", "phone", "phone"),
    Field("Email", "email"),
    Field("Company", "company"),
    Choice("Group", "group", GROUPS, "account_group_outline"),
)
_SAVE = (Button("Save", (Save(),), id="save_button"),)
_DISCARD = Question("Discard changes?", "Your changes have not been saved.", "Discard", "Keep editing")
_BLANK: Record = {"name": "", "phone": "", "email": "", "company": "", "group": "None", "favorite": False}

APP = App(
    "Contacts",
    "com.android.contacts",
    "account",
    "#1a6fb5",
    prefs=lambda random: {"show_photos": coin(random), "sync": coin(random)},
    tables=(Table("contacts", _contacts),),
    screens=(
        Screen(
            "people",
            "Contacts",
            actions=(opens("Settings", "options", "cog_outline"),),
            tabs=(
                Tab("Contacts", _EVERYONE, "account_outline", opens("Create contact", "new_contact", "plus")),
                Tab("Favorites", (Rows("contacts", _PERSON, lambda row, _: bool(row["favorite"])),), "star_outline"),
            ),
        ),
        Screen(
            "contact",
            "Contact",
            (
                Picture("account"),
                Label("{name}", "display"),
                Row("{phone}", "Mobile", "phone_outline"),
                Row("{email}", "Email", "email_outline"),
                Row("{company}", "Company", "domain"),
                Row("{group}", "Group", "account_group_outline"),
            ),
            about_record=True,
            actions=(
                opens("Edit contact", "edit_contact", "pencil_outline"),
                Button("Add to favorites", (Set("favorite", True),), "star_outline", lambda row: not row["favorite"]),
                Button("Remove from favorites", (Set("favorite", False),), "star", lambda row: bool(row["favorite"])),
                overflow("contact_menu"),
            ),
        ),
        menu(
            "contact_menu", entry("Delete", Go("delete_contact")), entry("Settings", Go("options")), about_record=True
        ),
        delete_dialog("delete_contact", Question("Delete contact?", "{name} will be permanently deleted.", "Delete")),
        Screen(
            "edit_contact",
            "Edit contact",
            _FIELDS,
            about_record=True,
            actions=_SAVE,
            form=Form(on_back=_DISCARD, required=("name",)),
        ),
        Screen(
            "new_contact",
            "Create contact",
            _FIELDS,
            actions=_SAVE,
            form=Form("contacts", _BLANK, _DISCARD, required=("name",), done="{name} saved"),
        ),
        Screen("options", "Contacts settings", (switch("Show photos", "show_photos"), switch("Sync contacts", "sync"))),
    ),
)
