import pytest

from backtrack_agent.devices.android.apps import find_package
from backtrack_agent.errors import ActionRefused

PACKAGES = [
    "com.android.chrome",
    "com.google.android.apps.maps",
    "com.google.android.apps.youtube.music",
    "com.google.android.calendar",
    "com.google.android.deskclock",
    "com.google.android.youtube",
    "com.samsung.android.calendar",
    "com.tencent.mm",
    "com.whatsapp",
    "org.mozilla.firefox",
]


@pytest.mark.parametrize(
    ("name", "package"),
    [
        ("com.whatsapp", "com.whatsapp"),
        ("WhatsApp", "com.whatsapp"),
        ("the Clock app", "com.google.android.deskclock"),
        ("微信", "com.tencent.mm"),
        ("Google Maps", "com.google.android.apps.maps"),
        ("YouTube", "com.google.android.youtube"),
        ("youtube music", "com.google.android.apps.youtube.music"),
        ("Samsung Calendar", "com.samsung.android.calendar"),
    ],
)
def test_an_app_is_found_by_the_name_people_use(name, package):
    assert find_package(name, PACKAGES) == package


@pytest.mark.parametrize(("name", "message"), [("Calendar", "Several apps"), ("Bank", "Chrome"), (" ", "No app")])
def test_an_unclear_name_is_not_guessed(name, message):
    with pytest.raises(ActionRefused, match=message):
        find_package(name, PACKAGES)
