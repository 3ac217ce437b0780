import sys

import pytest

from backtrack_agent import DeviceError, InputError, connect
from backtrack_agent.checks import run_checks
from backtrack_agent.devices.browser.chromium import origin_of
from backtrack_agent.devices.browser.settings import BrowserSettings
from tests.devices.browser.serving import served


@pytest.mark.parametrize(
    ("url", "origin"),
    [
        ("https://Example.org:443/a?b#c", "https://example.org"),
        ("http://[::1]:8000/", "http://[::1]:8000"),
        ("http://bücher.example/", "http://xn--bcher-kva.example"),
        ("https://example.org@other.example/", "https://other.example"),
        ("example.org", ""),
        ("file:///etc/hosts", ""),
        ("http://example.org:port/", ""),
    ],
)
def test_origins_are_written_as_a_browser_does(url, origin):
    assert origin_of(url) == origin


@pytest.mark.parametrize("device", ["web", "web:", "web:example.org", "mobilegym:4173", "web:javascript:alert(1)"])
def test_a_bad_address_is_refused_with_an_example(device):
    with pytest.raises(InputError, match=r"as in (web|mobilegym):http"):
        connect(device)


def test_a_login_in_the_address_is_refused_and_not_repeated():
    with pytest.raises(InputError, match="login") as raised:
        connect("web:http://ada:hunter22@127.0.0.1/")
    assert "hunter22" not in str(raised.value)


def test_a_bad_origin_in_the_settings_is_refused(site):
    with pytest.raises(InputError, match=r"browser\.origins"):
        connect(f"web:{site.url}", browser=BrowserSettings(origins=("example.org",)))


def test_a_missing_extra_browser_or_program_names_the_fix(site, monkeypatch, tmp_path):
    device = f"web:{site.url}"
    monkeypatch.setenv("BACKTRACK_CHROMIUM", "/bin/false")
    with pytest.raises(DeviceError, match="/bin/false did not start"):
        connect(device)
    monkeypatch.setenv("BACKTRACK_CHROMIUM", str(tmp_path / "chrome"))
    with pytest.raises(InputError, match="BACKTRACK_CHROMIUM is"):
        connect(device)
    monkeypatch.delenv("BACKTRACK_CHROMIUM")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(DeviceError, match="apt install chromium"):
        connect(device)
    monkeypatch.setitem(sys.modules, "playwright", None)
    with pytest.raises(InputError, match=r"pip install 'backtrack-agent\[web\]'"):
        connect(device)


def test_a_server_that_is_gone_or_is_something_else_names_the_fix(site):
    with served() as gone:
        pass
    with pytest.raises(DeviceError, match=r"ERR_CONNECTION_REFUSED.*server is running"):
        connect(f"web:{gone.url}")
    with pytest.raises(DeviceError, match=r"Nothing answers.*Node 22"):
        connect(f"mobilegym:{gone.url}")
    with pytest.raises(DeviceError, match="is not MobileGym"):
        connect(f"mobilegym:{site.url}/aria.html")
    with pytest.raises(DeviceError, match=f"leads to {gone.url}"):
        connect(f"web:{site.url}/redirect?{gone.url}/")


def test_doctor_checks_the_extra_the_browser_and_the_server(site, monkeypatch):
    def statuses(device):
        return {check.name: check.status for check in run_checks(device)}

    found = statuses(f"mobilegym:{site.url}/mobilegym/")
    assert {found[name] for name in ("web extra", "browser", "device", "tree", "screenshot", "apps", "snapshots")} == {
        "ok"
    }
    assert statuses(f"mobilegym:{site.url}/aria.html")["device"] == "failed"
    monkeypatch.setenv("BACKTRACK_CHROMIUM", "nowhere")
    found = statuses(f"web:{site.url}")
    assert (found["web extra"], found["browser"], found["device"]) == ("ok", "failed", "skipped")
