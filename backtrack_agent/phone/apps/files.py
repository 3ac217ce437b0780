"""Files: folders, renaming in a dialog, moving and deleting."""

from random import Random

from backtrack_agent.phone.apps.samples import coin
from backtrack_agent.phone.kit.data import Record, Scope
from backtrack_agent.phone.kit.effects import Go
from backtrack_agent.phone.kit.screens import (
    App,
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
    text_dialog,
)
from backtrack_agent.phone.kit.widgets import Choice, Field, Picture, Row, Rows, checkbox, switch

_FILES = {
    "Documents": "budget.xlsx contract.pdf essay.docx lease.pdf recipes.txt resume.pdf taxes.pdf",
    "Downloads": "invoice.pdf manual.pdf menu.pdf setup.zip slides.pptx ticket.pdf timetable.pdf",
    "Music": "demo.mp3 interview.m4a lullaby.mp3 podcast.mp3 rehearsal.wav",
    "Pictures": "beach.jpg birthday.jpg cat.png garden.jpg receipt.png skyline.jpg sunset.jpg",
}
FOLDERS = tuple(_FILES)
_ICONS = {"Music": "file_music_outline", "Pictures": "file_image_outline"}


def _files(random: Random) -> list[Record]:
    return [
        {
            "name": name,
            "folder": folder,
            "size": f"{random.randint(11, 980)} KB",
            "icon": _ICONS.get(folder, "file_document_outline"),
            "starred": index == 0 and coin(random),
        }
        for folder, names in _FILES.items()
        for index, name in enumerate(random.sample(names.split(), random.randint(3, 5)))
    ]


def _count(folder: Scope) -> str:
    return f"{sum(row['folder'] == folder['name'] for row in folder.rows('files'))} items"


_FILE = link("{name}", "file", "{size}", "{icon}")

APP = App(
    "Files",
    "com.android.documentsui",
    "folder",
    "#2e7d5b",
    prefs=lambda random: {"show_hidden": coin(random), "thumbnails": coin(random)},
    tables=(
        Table("folders", lambda random: [{"name": name} for name in random.sample(FOLDERS, len(FOLDERS))]),
        Table("files", _files),
    ),
    screens=(
        Screen(
            "browser",
            "Files",
            actions=(opens("Settings", "options", "cog_outline"),),
            tabs=(
                Tab("Browse", (Rows("folders", link("{name}", "folder", _count, "folder_outline")),)),
                Tab("Starred", (Rows("files", _FILE, lambda row, _: bool(row["starred"]), empty="No starred files"),)),
            ),
            remembers_tab=True,
        ),
        Screen(
            "folder",
            "{name}",
            (Rows("files", _FILE, lambda row, folder: row["folder"] == folder["name"], empty="This folder is empty"),),
            about_record=True,
        ),
        Screen(
            "file",
            "{name}",
            (
                Picture("{icon}"),
                Row("Size", "{size}", "harddisk"),
                Choice("Move to folder", "folder", FOLDERS, "folder_move_outline", confirm=True),
                switch("Starred", "starred", icon="star_outline"),
            ),
            about_record=True,
            actions=(overflow("file_menu"),),
        ),
        menu("file_menu", entry("Rename", Go("rename")), entry("Delete", Go("delete_file")), about_record=True),
        text_dialog("rename", "Rename", Field("File name", "name"), ok="Rename", record=True),
        delete_dialog("delete_file", Question("Delete file?", "{name} will be deleted permanently.", "OK")),
        Screen(
            "options",
            "Files settings",
            (checkbox("Show hidden files", "show_hidden"), checkbox("Show thumbnails", "thumbnails")),
        ),
    ),
)
