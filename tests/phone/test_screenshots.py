import pytest
from PIL import ImageChops, ImageStat

from backtrack_agent.phone.apps.installed import APPS
from backtrack_agent.phone.system import Phone
from backtrack_agent.phone.view.theme import glyph
from tests.phone.hands import Hands


def brightness(phone):
    return ImageStat.Stat(phone.screenshot().convert("L")).mean[0]


def test_dark_theme_changes_the_pixels_of_every_app():
    hands = Hands("Settings", "Display")
    seen = []
    for _ in range(2):
        hands.open("Settings")
        hands.tap("Dark theme")
        hands.open("Files")
        seen.append((hands.rows("settings_prefs")[0]["dark_theme"], brightness(hands.phone)))
    by_theme = dict(seen)
    assert by_theme[True] < 60 and by_theme[False] > 200


def test_a_switch_is_drawn_where_the_dump_says():
    hands = Hands("Settings", "Battery")
    before = hands.phone.screenshot()
    hands.tap("Battery percentage")
    left, top, right, bottom = ImageChops.difference(before, hands.phone.screenshot()).getbbox()
    box = hands.box("switch_widget")
    assert box[0] <= left and box[1] <= top and right <= box[2] + 1 and bottom <= box[3] + 1


def test_a_canvas_changes_its_pixels_under_an_empty_tree():
    hands = Hands("Notes", "Sketch")
    xml, before = hands.phone.dump(), hands.phone.screenshot()
    assert not [element for element in hands.page.elements if element.tappable]
    hands.phone.swipe(100, 400, 500, 900, 0.3)
    assert hands.phone.dump() == xml and hands.phone.screenshot() != before


def test_a_secure_page_is_black_but_its_tree_is_readable():
    hands = Hands("Bank", "Card", "Card details")
    assert hands.phone.screenshot().getbbox() is None and hands.nodes("Expires")


def test_a_spinner_never_stops():
    hands = Hands("Settings", "Connected devices", "Pair new device")
    hands.wait(600)
    before = hands.phone.screenshot().crop(hands.box("progress"))
    hands.wait(0.3)
    assert hands.page.loading and hands.phone.screenshot().crop(hands.box("progress")) != before


@pytest.mark.parametrize("app", APPS, ids=lambda app: app.label)
def test_every_icon_that_an_app_names_exists(app):
    def icons(value):
        if isinstance(value, tuple):
            return [icon for part in value for icon in icons(part)]
        fields = vars(value) if hasattr(value, "__dataclass_fields__") else {}
        return [fields.get("icon", ""), *icons(tuple(fields.values()))] if fields else []

    in_data = [row.get("icon", "") for table in app.tables for row in Phone().stored()[table.name].values()]
    names = {*icons(app), *in_data} - {"", "avatar", "{icon}"}
    assert names and all(len(glyph(name)) == 1 for name in names)
