import pytest

from backtrack_agent.phone.view.chrome import LAUNCHER
from backtrack_agent.screen.actions import Key, OpenApp
from backtrack_agent.screen.page import Page
from backtrack_agent.screen.tree import write_xml


def resolving_home_to(answer, device, monkeypatch):
    shell = device._link.shell
    monkeypatch.setattr(device._link, "shell", lambda *words: answer if "resolve-activity" in words else shell(*words))
    monkeypatch.setattr(device._capture, "_home_package", None)


def home_flags(device):
    """Whether Settings counts as home, and whether the page after the Home key does."""
    flags = []
    for action in (OpenApp("Settings"), Key("home")):
        device.act(action)
        page = device.observe()
        assert Page.from_xml(write_xml(page.tree)).is_home == page.is_home
        flags.append(page.is_home)
    return flags


def test_the_virtual_phone_names_its_launcher(device):
    assert home_flags(device) == [False, True]
    assert {window.package for window in device.observe().tree if window.home} == {LAUNCHER}


def test_the_home_activity_outranks_a_packages_name(device, monkeypatch):
    device.act(OpenApp("Settings"))
    settings = device.observe().package
    device.act(Key("home"))
    device.observe()
    resolving_home_to(f"priority=0 isDefault=true\r\n{settings}/.Desk$Top\r\n".encode(), device, monkeypatch)
    assert home_flags(device) == [True, False]


@pytest.mark.parametrize(
    "answer",
    [b"android/com.android.internal.app.ResolverActivity", b"com.android.settings/.FallbackHome", b"No activity found"],
)
def test_the_name_decides_where_android_names_no_launcher(answer, device, monkeypatch):
    resolving_home_to(answer, device, monkeypatch)
    assert home_flags(device) == [False, True]
