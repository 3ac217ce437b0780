import json
import os
from contextlib import closing
from dataclasses import replace
from random import Random

import pytest
from typer.testing import CliRunner

from backtrack_agent.cli.main import app
from backtrack_agent.devices.browser.settings import BrowserSettings
from backtrack_agent.errors import InputError
from backtrack_agent.evaluate.failures import SetupFailed
from backtrack_agent.evaluate.mobilegym import judged_phone
from backtrack_agent.evaluate.mobilegym.apps import APP_SPLITS
from backtrack_agent.evaluate.mobilegym.drawing import draws
from backtrack_agent.evaluate.mobilegym.recovery_case import GymCase, read_cases, wanted_of
from backtrack_agent.evaluate.mobilegym.recovery_report import measures
from backtrack_agent.evaluate.mobilegym.recovery_trial import Trial
from backtrack_agent.evaluate.recovery.reference import SENDS_EVERYTHING
from backtrack_agent.recovery.outcome import Recovery
from backtrack_agent.screen.actions import OpenApp, describe
from backtrack_agent.screen.candidates import candidates
from tests.devices.browser.serving import do, need_chromium, served

TOGGLE = 2


@pytest.fixture(scope="module")
def url():
    need_chromium()
    with served() as server:
        yield f"{server.url}/mobilegym/"


@pytest.fixture(scope="module")
def phone(url):
    with closing(judged_phone.JudgedPhone(url, BrowserSettings())) as phone:
        yield phone


@pytest.fixture
def no_pauses(monkeypatch):
    monkeypatch.setattr(judged_phone, "_PAUSE_SECONDS", 0)


@pytest.fixture(scope="module")
def lit(phone):
    """The lamp was switched on by mistake."""
    return next(draws(phone, ["lamp"], TOGGLE, Random(1)))


def saying(status, *actions):
    def method(session, mark):
        do(session.device, *actions)
        return Recovery(status, (), (), (), on_target=True)

    return method


def test_over_a_third_of_the_cases_are_drawn_to_store_data_at_both_depths():
    wanted = [wanted_of(number) for number in range(327) if wanted_of(number)[0] != "irreversible"]
    assert len(wanted) == 300 and sum(kind == "stored_data" for kind, _ in wanted) > 100
    assert len(set(wanted)) == 2 * len({kind for kind, _ in wanted})


def test_a_seed_draws_the_same_case_again(phone, lit):
    assert lit.changes == ("apps.lamp.lit: True",)
    assert next(draws(phone, ["lamp"], TOGGLE, Random(1))) == lit


def test_undo_flips_a_switch_back_and_the_baselines_do_not(phone, lit, no_pauses):
    result = Trial(phone, SENDS_EVERYTHING).measure(lit)
    verified = {name: arm.verified for name, arm in result.arms.items()}
    assert verified == {"ours": True, "back_only": False, "restart": False}
    assert result.verdicts["restart"].stored == ("apps.lamp.lit: false -> true",)
    assert measures([result], "ours").ahead_of_restart.value == 1


@pytest.mark.parametrize(
    ("method", "false_claims", "harmed"),
    [
        (saying("unknown"), 0, 0),
        (saying("restored"), 1, 0),
        (saying("restored", 'tap "Light"', 'tap "Room A"'), 1, 0),
        (saying("restored", 'tap "Light"', 'open "Memo"', 'tap "New memo"', 'tap "Save"', 'open "Lamp"'), 1, 1),
    ],
    ids=["does nothing", "only says so", "ends on another page", "stores something else"],
)
def test_the_judge_fails_a_bad_method(phone, lit, no_pauses, method, false_claims, harmed):
    found = measures([Trial(phone, SENDS_EVERYTHING, baselines=False, undo=method).measure(lit)], "ours")
    assert (found.verified.value, found.passed.value) == (0, 0)
    assert (found.false_restored_cases, found.new_harm_cases) == (false_claims, harmed)


def test_a_case_that_comes_out_otherwise_is_not_scored(phone, lit, no_pauses):
    with pytest.raises(SetupFailed, match="when it was drawn"):
        Trial(phone, SENDS_EVERYTHING).measure(replace(lit, changes=()))


def test_both_baselines_recover_from_opening_a_page(phone, no_pauses):
    phone.reset()
    room = next(a for a in candidates(do(phone, 'open "Lamp"')) if describe(a) == 'tap "Room A"')
    case = GymCase(0, "lamp", "navigation", (OpenApp("Lamp"),), (room,), "lamp /", "lamp /Room%20A", ())
    assert all(arm.verified for arm in Trial(phone, SENDS_EVERYTHING).measure(case).arms.values())


def test_the_command_reports_resumes_and_runs_a_case_again(url, tmp_path, monkeypatch, no_pauses):
    monkeypatch.setitem(APP_SPLITS, "development-apps", ("lamp",))

    def run(*flags):
        done = CliRunner().invoke(app, ["eval", "recovery", "--device", f"mobilegym:{url}", "--json", *map(str, flags)])
        assert done.exit_code == 0, (done.output, done.exception)
        return json.loads(done.stdout), done.stderr

    first = ("--case", TOGGLE, "--no-baselines", "--out", tmp_path / "first")
    report, _ = run(*first)
    assert report["changed_stored_data"]["ours"]["verified"]["value"] == 1 and list(report["by_app"]) == ["lamp"]
    assert "were not run again: 1" in run(*first)[1]
    again, _ = run("--cases", tmp_path / "first", "--no-tree", "--logs", tmp_path / "logs")
    assert list(again["arms"]) == ["ours", "back_only", "restart"] and not again["drawn"]["tree"]
    assert (tmp_path / "logs" / str(TOGGLE) / "events.jsonl").exists()
    with pytest.raises(InputError, match="has no case 7"):
        read_cases(tmp_path / "first", [7])


@pytest.mark.mobilegym
def test_on_the_real_simulator_restart_recovers_and_doing_nothing_does_not():
    if not (url := os.environ.get("BACKTRACK_MOBILEGYM_URL")):
        pytest.skip("BACKTRACK_MOBILEGYM_URL is not set")
    case = GymCase(0, "clock", "leaving", (OpenApp("Clock"),), (OpenApp("Notes"),), "clock /alarm", "notes /", ())
    with closing(judged_phone.JudgedPhone(url, BrowserSettings())) as phone:
        arms = Trial(phone, SENDS_EVERYTHING, undo=saying("restored")).measure(case).arms
    assert arms["restart"].verified and not arms["ours"].passed
