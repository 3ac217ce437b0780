import zipfile
from importlib.resources import files

import pytest

from backtrack_agent.devices.android.apps import Launcher
from backtrack_agent.devices.android.names import find_package
from backtrack_agent.devices.android.resources import string_by_locale
from backtrack_agent.errors import ActionRefused
from backtrack_agent.phone.wire.packages import LauncherActivity, resource_table
from backtrack_agent.screen.actions import OpenApp

PACKAGES = [
    "com.android.chrome",
    "com.android.settings",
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
        ("Google Chrome", "com.android.chrome"),
        ("Meta WhatsApp", "com.whatsapp"),
        ("Clock application", "com.google.android.deskclock"),
        ("Ｃｌｏｃｋ", "com.google.android.deskclock"),
        ("Phone Settings", "com.android.settings"),
        ("Setting", "com.android.settings"),
        ("系统设置", "com.android.settings"),
        ("微信App", "com.tencent.mm"),
        ("三星日历", "com.samsung.android.calendar"),
        ("Chrome browser", "com.android.chrome"),
        ("googlemaps", "com.google.android.apps.maps"),
        ("Samsung-Calendar", "com.samsung.android.calendar"),
        ("AndroidSystemSettings", "com.android.settings"),
    ],
)
def test_an_app_is_found_by_the_name_people_use(name, package):
    assert find_package(name, PACKAGES) == package


@pytest.mark.parametrize(
    ("name", "message"), [("Calendar", "Several apps"), ("Bank", "Chrome"), (" ", "No app"), ("Samsung Maps", "No app")]
)
def test_an_unclear_name_is_not_guessed(name, message):
    with pytest.raises(ActionRefused, match=message):
        find_package(name, PACKAGES)


LABELS = {
    "com.simplemobiletools.calendar.pro": ["Calendar"],
    "com.simplemobiletools.smsmessenger": ["SMS Messenger"],
    "org.videolan.vlc": ["VLC for Android"],
    "com.fsck.k9": ["K-9 Mail"],
    "com.MobileTicket": ["铁路12306"],
    "ctrip.android.view": ["携程旅行"],
    "com.tencent.qqmusic": ["QQ音乐"],
    "com.miHoYo.hkrpg": ["崩坏：星穹铁道"],
    "de.bankless.wallet": ["Bankless"],
}


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("Simple Calendar Pro", "Calendar"),
        ("simple sms messenger", "SMS Messenger"),
        ("SimpleSMSMessenger", "SMS Messenger"),
        ("星穹铁道", "崩坏：星穹铁道"),
        ("Mail", "K-9 Mail"),
        ("12306", "铁路12306"),
        ("携程", "携程旅行"),
        ("qq 音乐", "QQ音乐"),
    ],
)
def test_a_store_name_or_a_short_name_finds_the_label(name, label):
    assert LABELS[find_package(name, list(LABELS), LABELS)] == [label]


@pytest.mark.parametrize(
    "name", ["Bank", "Proton Calendar", "Simple Gallery Pro", "行", "for", "my app", "QQ浏览器", "MyMail", "Stockmail"]
)
def test_a_scrap_of_a_label_finds_nothing(name):
    with pytest.raises(ActionRefused, match="No app"):
        find_package(name, list(LABELS), LABELS)


MORE = [
    LauncherActivity("ctrip.android.view", {"": "Ctrip", "zh-CN": "携程旅行", "zh-TW": "攜程旅行"}),
    LauncherActivity("com.simplemobiletools.draw.pro", {"": "Draw", "de": "Zeichnen"}),
    LauncherActivity("org.other.notes", "Notes"),
    LauncherActivity("com.android.settings", "Hotspot", activity="TetherActivity"),
]


@pytest.mark.parametrize(
    ("locale", "trip", "draw"),
    [("en-US", "Ctrip", "Draw"), ("zh-Hant-TW", "攜程旅行", "Draw"), ("de-AT", "Ctrip", "Zeichnen")],
)
def test_apps_have_the_labels_that_the_device_shows_and_no_two_the_same(device, faults, locale, trip, draw):
    faults.more_activities, faults.locale = MORE, locale
    names = [app.name for app in device.apps()]
    assert {trip, draw, "Settings", "Hotspot", "Notes (org.other.notes)"} <= set(names)
    assert len(set(names)) == len(names) == 14
    assert [device._launcher.find(name).package for name in names] == [app.package for app in device.apps()]
    assert device._launcher.find("携程旅行").package == device._launcher.find("ctrip").package == "ctrip.android.view"


def test_a_second_launcher_activity_is_opened_and_restarted_as_itself(device, faults, monkeypatch):
    faults.more_activities, started, send = MORE, [], device._link.send_command
    monkeypatch.setattr(device._link, "send_command", lambda *words: started.append(words[-1]) or send(*words))
    device.act(OpenApp("Hotspot"))
    device.restart("com.android.settings")
    device.act(OpenApp("Settings"))
    assert [word.rpartition(".")[2] for word in started if "/" in word] == ["TetherActivity"] * 2 + ["MainActivity"]


def test_labels_are_read_from_an_apk_once(device, faults, phone, monkeypatch):
    faults.more_activities = MORE
    apps, shell = device.apps(), device._link.shell
    monkeypatch.setattr(device._link, "shell", lambda *words: b"" if words[0] == "unzip" else shell(*words))
    assert Launcher(device._link, phone.clock).apps() == apps


def test_with_no_readable_label_the_package_gives_a_name(device, faults, monkeypatch):
    faults.more_activities, shell = MORE, device._link.shell
    monkeypatch.setattr(device._link, "shell", lambda *w: b"unzip: not found" if w[0] == "unzip" else shell(*w))
    assert "Draw" in [app.name for app in device.apps()]


def test_a_table_that_androids_own_tools_built_is_read():
    with zipfile.ZipFile(files("uiautomator2") / "assets" / "app-uiautomator.apk") as apk:
        table = apk.read("resources.arsc")
    strings = [string_by_locale([table], 0x7F000000 | kind << 16 | at) for kind in range(1, 20) for at in range(60)]
    assert any(texts.get("") == "ATX" for texts in strings)
    assert any(texts.get("") == "Navigate up" and texts.get("de") == "Nach oben" for texts in strings)


def test_a_split_adds_its_language_and_a_damaged_table_adds_nothing():
    base, split = resource_table({"": "Clock"}), resource_table({"fr": "Horloge"})
    damaged = [split[:length] for length in range(0, len(split) - 1, 7)] + [bytes(99), b"\xff" * 99]
    assert string_by_locale([base, *damaged], 0x7F010000) == {"": "Clock"}
    assert string_by_locale([base, split], 0x7F010000) == {"": "Clock", "fr": "Horloge"}
