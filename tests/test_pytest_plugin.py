"""The fixtures, as somebody else's test suite uses them."""

import re
import subprocess
import sys
import tomllib

import pytest

from backtrack_agent import DeviceError, Traits, bundled, connection
from backtrack_agent.runs.log import read_events
from tests.toy import Toy

pytest_plugins = ["pytester"]
PLUGIN = "backtrack_agent.pytest_plugin"


@pytest.fixture
def toy(monkeypatch):
    """Stands in for any device. The tests' names begin with `virtual:`, so that none could ever reach adb."""
    toy = Toy()
    toy.connected = []
    # pytester forgets a module that is first imported during a test, and the patch with it.
    monkeypatch.setattr(connection, "connect", lambda name, browser: toy.connected.append(name) or toy)
    return toy


@pytest.fixture
def suite(pytester, monkeypatch):
    # Loading the plugin only by `-p` gives the same run whether or not the entry point is installed.
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")

    def run(source, *flags):
        pytester.makepyfile(source)
        return pytester.runpytest_inprocess("-p", PLUGIN, *flags)

    return run


def test_each_test_starts_where_the_last_did_even_if_that_failed(suite, toy, tmp_path):
    before = dict(toy.state)
    result = suite(
        """
        import pytest

        @pytest.mark.parametrize("passes", [False, True])
        def test_sound(backtrack_session, passes):
            assert backtrack_session.act('tap "Sound"').changes == ('"Sound" turned on',)
            backtrack_session.act('type "安娜" into "Name"')
            backtrack_session.act('tap "Account"')
            assert passes
        """,
        *("--backtrack-device=virtual:toy", f"--backtrack-out={tmp_path / 'my logs'}"),
    )
    result.assert_outcomes(passed=1, failed=1)
    assert (toy.state, toy.connected) == (before, ["virtual:toy"])
    logs = [read_events(folder) for folder in (tmp_path / "my logs").iterdir()]
    assert [(events[-2].status, events[-1].status) for events in logs] == [("restored", "closed")] * 2


def test_a_change_that_cannot_be_undone_fails_the_suite_and_is_named(suite, toy):
    source = """
        def test_pay(backtrack_session):
            assert backtrack_session.act('tap "Account"').ran and backtrack_session.act('tap "Pay"').ran
    """
    result = suite(source, "--backtrack-device=virtual:toy")
    assert result.ret == pytest.ExitCode.TESTS_FAILED
    result.stdout.fnmatch_lines(["*were not seen to be undone*diverged*", "  - *Pa*", "To see it: backtrack report *"])


def test_an_undo_that_the_guard_held_says_how_to_allow_it(suite, toy, tmp_path):
    toy.traits = Traits()
    source = """
        import pytest

        @pytest.mark.backtrack(approve=lambda request: not request.undoing)
        def test_sound(backtrack_session):
            assert backtrack_session.act('tap "Sound"').ran
    """
    config = tmp_path / "wary.yaml"
    config.write_text("\ufeffguard:\r\n  words: [Sound]\r\n", encoding="utf-8")
    result = suite(source, "--backtrack-device=virtual:toy", f"--backtrack-config={config}")
    result.stdout.fnmatch_lines(['The guard held tap "Sound"*--backtrack-irreversible=allow*'])


def test_a_device_that_is_lost_before_the_undo_fails_it_too(suite, toy):
    def lose(*_):
        raise DeviceError("The cable is out.")

    toy.lose = lose
    source = """
        def test_sound(backtrack_session, backtrack_device):
            backtrack_session.act('tap "Sound"')
            backtrack_device.act = backtrack_device.lose
    """
    result = suite(source, "--backtrack-device=virtual:toy")
    result.assert_outcomes(passed=1, errors=1)
    result.stdout.fnmatch_lines(["*could not be undone: The cable is out.", '  - *"Sound" turned on*'])


def test_the_guard_holds_on_a_real_device_and_settings_come_from_the_ini_file_and_markers(suite, pytester, toy):
    toy.traits = Traits()
    pytester.makeini("[pytest]\nbacktrack_device = virtual:mine")
    source = """
        import pytest

        pytestmark = pytest.mark.backtrack(read_only=True, secrets={"PIN": "zq8-471"})

        def test_read_only(backtrack_session):
            assert "read-only" in backtrack_session.act('tap "Sound"').reason

        @pytest.mark.backtrack(read_only=False)
        def test_held(backtrack_session):
            assert backtrack_session.act('type "{{PIN}}" into "Name"').ran
            backtrack_session.act('tap "Account"')
            assert "nobody could be asked" in backtrack_session.act('tap "Pay"').reason
    """
    suite(source, "--strict-markers").assert_outcomes(passed=2)
    assert toy.connected == ["virtual:mine"] and "zq8-471" in [getattr(action, "text", "") for action in toy.sent]
    suite(source, "--backtrack-irreversible=deny", "-k", "held").stdout.fnmatch_lines(["*is to deny them*"])
    suite(source, "--backtrack-irreversible=maybe").stdout.fnmatch_lines(["--backtrack-irreversible*'deny'*"])


def test_no_device_is_touched_unless_it_is_named_and_asked_for(suite, toy, monkeypatch):
    monkeypatch.setenv("ANDROID_SERIAL", "virtual:somebodys")
    source = "def test_app(backtrack_session): pass\ndef test_other(): pass"
    result = suite(source)
    result.assert_outcomes(passed=1, errors=1)
    result.stdout.fnmatch_lines(["This test needs a device, and none is named. Give --backtrack-device=*"])
    suite(source, "--backtrack-device=virtual:toy", "-k", "other").assert_outcomes(passed=1)
    assert toy.connected == []


def test_the_entry_point_loads_once_beside_the_flag_and_imports_nothing_more(pytester):
    points = tomllib.loads((bundled.ROOT / "pyproject.toml").read_text("utf-8"))["project"]["entry-points"]["pytest11"]
    installed = pytester.mkdir("stand_in-1.dist-info")
    (installed / "METADATA").write_text("Name: stand-in\nVersion: 1\n")
    (installed / "entry_points.txt").write_text("[pytest11]\n" + "".join(f"{k} = {v}\n" for k, v in points.items()))
    pytester.makepyfile(
        f"""
        import sys

        def test_loaded():
            assert [name for name in sys.modules if name.startswith("backtrack_agent.")] == ["{PLUGIN}"]
        """
    )
    for flags in ((), ("-p", PLUGIN)):
        command = [sys.executable, "-m", "pytest", "-p", "no:hypothesispytest", "-p", "no:xdist", *flags]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout + done.stderr


def test_the_manuals_example_passes_on_the_virtual_phone(suite):
    example = re.search(r"(?s)```python\n(.*?)```", (bundled.ROOT / "docs/pytest.md").read_text("utf-8"))[1]
    suite(example, "--backtrack-device=virtual").assert_outcomes(passed=1)
