"""`run`, `resume` and `demo`, through the command's own entry point, with a scripted model."""

import json
import os
import signal
import subprocess
import sys

import pytest

from backtrack_agent import AgentConfig, App, DeviceError, ScriptedModel, Session
from backtrack_agent.cli.agent_command import with_flags
from backtrack_agent.cli.main import main
from backtrack_agent.devices.clock import RealClock
from backtrack_agent.models.loading import DEFAULT_MODEL, DEFAULT_PHONE_MODEL
from backtrack_agent.phone.system import Phone
from backtrack_agent.phone.wire.served import ServedPhone
from backtrack_agent.runs import events as ev
from backtrack_agent.runs.log import read_events
from tests.toy import Toy, payer


class Command:
    def __init__(self, monkeypatch, capsys):
        self._monkeypatch, self._capsys = monkeypatch, capsys
        self.device, self.model, self.loaded = Toy(), payer(), []
        monkeypatch.setattr("backtrack_agent.agent.team.load_model", self._load)
        monkeypatch.setattr("backtrack_agent.connection.connect", self._connect)

    def _connect(self, name, task, browser):
        self.browser = browser
        return self.device

    def _load(self, name, **options):
        self.loaded.append(name)
        return self.model

    def __call__(self, *arguments):
        self._monkeypatch.setattr(sys, "argv", ["backtrack", *arguments])
        with pytest.raises(SystemExit) as stop:
            main()
        self.out, self.err = self._capsys.readouterr()
        return stop.value.code

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    return Command(monkeypatch, capsys)


@pytest.fixture
def typed(monkeypatch):
    """Puts a terminal on stdin, at which a person has typed these lines."""
    person, terminal = pytest.importorskip("pty").openpty()
    with os.fdopen(terminal, encoding="utf-8") as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        yield lambda lines: os.write(person, lines.encode())
    os.close(person)


def test_a_run_shows_its_progress_and_prints_one_json_object(command, tmp_path):
    assert command("run", "Pay once", "--json") == 0
    result = command.json
    assert (result["status"], result["steps"], result["backtracks"]) == ("completed", 3, 1)
    assert isinstance(read_events(tmp_path / result["run_dir"])[-1], ev.Ended)
    for words in ('tap "Sound"', "rejected at 0.10", "Look for another way", "[inverse]", "restored", "Left behind"):
        assert words in command.err


def test_text_from_a_screen_or_a_model_stays_text(command):
    command.device = Toy("\x1b[2J[red]x")
    command.model = ScriptedModel(['finish "a\\ncompleted: forged\\u001b[1A"'])
    assert command("run", "What is it?") == 0
    assert "\x1b" not in command.out + command.err
    assert "[red]x" in command.err
    assert "\ncompleted: forged" not in command.out


@pytest.mark.parametrize(
    ("replies", "flags", "status", "code"),
    [
        (["give up"], (), "gave_up", 1),
        (['tap "Sound"'], ("--max-steps", "1"), "step_limit", 1),
        (["?", "?", "?"], (), "model_error", 3),
        (['ask "Log in?"'], (), "blocked", 1),
        (['tap "Account"', 'tap "Pay"'], ("--irreversible", "ask"), "blocked", 1),
        (['tap "Account"', *['tap "Pay"'] * 9], ("--irreversible", "deny"), "blocked", 1),
    ],
)
def test_statuses_and_exit_codes(command, replies, flags, status, code):
    command.model = ScriptedModel(replies)
    assert (command("run", "Pay once", "--json", *flags), command.json["status"]) == (code, status)
    assert command.device.state["paid"] == 0


@pytest.mark.parametrize(
    ("error", "status", "code"), [(DeviceError("Gone."), "device_error", 3), (KeyboardInterrupt(), "interrupted", 130)]
)
def test_a_failure_in_mid_run_leaves_a_complete_log(command, tmp_path, error, status, code):
    def fail(action):
        raise error

    command.device.act = fail
    assert (command("run", "Pay once", "--json", "--out", "run"), command.json["status"]) == (code, status)
    assert read_events(tmp_path / "run")[-1].status == status


@pytest.mark.parametrize(
    ("arguments", "fix"),
    [
        ((" ",), "Say what to do"),
        (("Type {{NOT_SET_ANYWHERE}}",), "Set that environment variable"),
        (("x", "--config", "nope"), "one of: anthropic, default"),
        (("x", "--config", "bad.yaml"), "unknown key limits.step"),
        (("x", "--ablation", "nope"), "Use one of"),
        (("x", "--app", "Nope"), "one of: Toy"),
        (("x", "--snapshots"), "Leave out --snapshots"),
        (("x", "--out", "bad.yaml/run"), "Change --out"),
    ],
)
def test_bad_input_is_one_line_before_any_model_is_loaded(command, tmp_path, arguments, fix):
    (tmp_path / "bad.yaml").write_text("limits:\n  step: 3\n", encoding="utf-8")
    assert command("run", *arguments) == 2
    assert (command.err.count("\n"), command.out, command.loaded) == (1, "", [])
    assert fix in command.err
    assert [path.name for path in tmp_path.iterdir()] == ["bad.yaml"]


def test_max_steps_raises_default_limits_and_leaves_chosen_ones():
    limits = with_flags(AgentConfig().updated({"limits": {"seconds": 60}}), 500, None, None, None).limits
    assert (limits.steps, limits.actions, limits.model_calls, limits.seconds) == (500, 10_000, 25_000, 60)


def test_a_real_device_gets_the_larger_model_and_asks_first(command):
    command.device.kind = "android"
    assert (command("run", "Pay once", "--json"), command.json["status"]) == (1, "blocked")
    assert command.loaded == [DEFAULT_PHONE_MODEL]
    assert " GB" in command.err.splitlines()[0]


def test_the_small_model_on_a_real_device_is_warned_of(command):
    command.device.kind = "android"
    command("run", "Pay once", "--model", DEFAULT_MODEL)
    assert "demonstration-size" in command.err
    assert DEFAULT_PHONE_MODEL in command.err


@pytest.mark.parametrize(("answer", "paid"), [("y", 1), ("", 0), ("yesterday", 0)])
def test_a_person_at_the_terminal_decides(command, typed, answer, paid):
    command.model = ScriptedModel(['tap "Account"', 'tap "Pay"', "finish"])
    typed(answer + "\n")
    command("run", "Pay once", "--irreversible", "ask", "--json")
    assert (command.device.state["paid"], command.json["status"]) == (paid, "completed")


@pytest.mark.parametrize(("reply", "status"), [("The code is 4711", "completed"), ("stop", "blocked")])
def test_a_person_answers_a_question(command, typed, reply, status):
    command.model = ScriptedModel(['ask "Which code?"', "finish"])
    typed(reply + "\n")
    command("run", "Log in", "--json")
    assert command.json["status"] == status
    assert any("4711" in prompt.text for prompt in command.model.prompts) == (status == "completed")


def test_resume_takes_the_log_s_settings_and_flags_override_them(command):
    command("run", "Pay once", "--irreversible", "ask", "--model", "some/model", "--out", "run")
    for flags, paid in (((), 0), (("--irreversible", "allow"), 1)):
        command.model = ScriptedModel(['tap "Pay"', "finish"])
        assert command("resume", "run", *flags) == 1 - paid
        assert command.device.state["paid"] == paid
    assert command.loaded == ["some/model"] * 3
    assert "fresh device" in command.err


@pytest.mark.parametrize("config", ["more-steps.yaml", "default"])
def test_a_config_on_resuming_does_not_lift_the_run_s_policy_or_apps(command, tmp_path, config):
    (tmp_path / "more-steps.yaml").write_text("limits: {steps: 50}\nguard: {words: [archive]}\n")
    command.device.apps = lambda: (*Toy().apps(), App("com.example.bank", "Bank"))
    command("run", "Pay once", "--irreversible", "deny", "--app", "Toy", "--max-steps", "1", "--out", "run")
    command.model = ScriptedModel(['open "Bank"', 'tap "Pay"', "give up"])
    command("resume", "run", "--config", config, "--max-steps", "5", "--json")
    assert (command.json["status"], command.device.state["paid"]) == ("gave_up", 0)
    assert "open_app" not in [action.kind for action in command.device.sent]
    assert not next(e for e in read_events(tmp_path / "run") if isinstance(e, ev.Guarded)).approved


@pytest.mark.parametrize("config", ["other-words.yaml", "default"])
def test_a_config_on_resuming_keeps_the_run_s_guard_words(command, tmp_path, config):
    (tmp_path / "words.yaml").write_text("guard: {irreversible: deny, words: [sound]}\n")
    (tmp_path / "other-words.yaml").write_text("guard: {words: [archive]}\n")
    command.model = ScriptedModel(['tap "Account"'])
    command("run", "Look", "--config", "words.yaml", "--max-steps", "1", "--out", "run")
    command.model = ScriptedModel(["press back", 'tap "Sound"', "give up"])
    command("resume", "run", "--config", config, "--max-steps", "5", "--json")
    held = [e for e in read_events(tmp_path / "run") if isinstance(e, ev.Guarded) and not e.approved]
    assert (len(held), command.json["changes"]) == (1, [])


def test_the_browser_s_settings_reach_the_device_on_running_and_on_resuming(command, tmp_path):
    (tmp_path / "zh.yaml").write_text("browser: {language: zh}\n")
    for arguments in (
        ("run", "Pay once", "--config", "zh.yaml", "--max-steps", "1", "--out", "run"),
        ("resume", "run"),
    ):
        command(*arguments)
        assert command.browser.language == "zh"


def test_a_session_s_log_has_a_report_and_is_not_resumed(command, tmp_path):
    with Session(Toy(), irreversible="deny", out="log") as session:
        for action in ('tap "Sound"', 'tap "<b>Nowhere"', 'tap "Account"', 'tap "Pay"'):
            session.act(action)
        session.undo()
    assert command("report", "log") == 0
    report = (tmp_path / "log" / "report.html").read_text(encoding="utf-8")
    for words in ("Lasting changes", "turned on", "to deny them", "restored", "&lt;b&gt;Nowhere"):
        assert words in report
    assert command("resume", "log") == 2
    assert "session's log" in command.err


@pytest.mark.parametrize("limit", [200, 3000])
def test_a_full_disk_is_one_line_and_leaves_a_readable_log(command, tmp_path, limit):
    """The system's limit on a file's size stands in for the disk. The smaller one stops the very first event."""
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (limit, before[1]))
    try:
        code = command("run", "Pay once", "--out", "run")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert (code, command.err.count("Error: Cannot write")) == (2, 1)
    assert not list(tmp_path.rglob("*.partial"))
    if limit > 200:
        command.model = ScriptedModel(["finish"])
        assert (command("report", "run"), command("resume", "run")) == (0, 0)


@pytest.mark.parametrize("name", ["resume", "report"])
def test_a_folder_that_is_no_run(command, name):
    assert command(name, "nowhere") == 2
    assert "Give the folder that a run printed" in command.err


def test_the_demo_undoes_its_injected_mistake_and_the_checker_agrees(command, tmp_path):
    replies = ['open "Settings"', 'tap "Display"', 'tap "Dark theme"', 'tap "Dark theme"', "finish"]
    command.model = ScriptedModel(replies, scores=[0.9, 0.9, 0.1, 0.9, 0.9])
    assert command("demo", "--json") == 0
    assert (command.json["success"], command.json["injected"]["fate"]) == (True, "undone")
    assert "on purpose" in command.err
    assert (tmp_path / command.json["report"]).is_file()


def test_the_demo_reports_a_failure_that_the_agent_took_for_success(command):
    command.model = ScriptedModel(["finish"])
    assert command("demo", "--no-mistake", "--json") == 0
    assert (command.json["status"], command.json["success"], command.json["injected"]) == ("completed", False, None)


LAUNCHER = """
import sys
from backtrack_agent import ScriptedModel
from backtrack_agent.agent import team
from backtrack_agent.cli.main import main
model = ScriptedModel([sys.argv.pop(1)])
team.load_model = lambda name, **options: model
main()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_a_killed_process_is_resumed_without_sending_its_action_again(tmp_path):
    """It is terminated, then killed, each time after the phone got an input and before the driver heard back."""
    with ServedPhone(Phone(0, RealClock())) as served:
        environment = {**os.environ, "ANDROID_ADB_SERVER_PORT": str(served.port), "ANDROID_SERIAL": served.serial}
        environment.pop("ANDROID_ADB_SERVER_HOST", None)

        def start(reply, *arguments, stop_with=None):
            line = [sys.executable, "-c", LAUNCHER, reply, *arguments, "--json"]
            inputs = len(served.events)
            with subprocess.Popen(line, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
                if stop_with:
                    served.faults.once("hang_after_input")
                    while len(served.events) == inputs and process.poll() is None:
                        RealClock().sleep(0.02)
                    process.send_signal(stop_with)
                    RealClock().sleep(0.8)
                _, errors = process.communicate(timeout=120)
            assert b"Traceback" not in errors
            return process.returncode

        assert start('tap "Settings"', "run", "Open Display", "--out", str(tmp_path), stop_with=signal.SIGTERM) == 130
        assert read_events(tmp_path)[-1].status == "interrupted"
        assert start('tap "Display"', "resume", str(tmp_path), stop_with=signal.SIGKILL) == -signal.SIGKILL
        assert isinstance(read_events(tmp_path)[-1], ev.Acting)
        assert start("finish", "resume", str(tmp_path)) == 0
        assert [event.name for event in served.events] == ["tap", "tap"]
    findings = [event.finding for event in read_events(tmp_path) if isinstance(event, ev.Resumed)]
    assert ["was not recorded" in finding for finding in findings] == [True, True]


def test_doctor_connects_with_the_config_s_browser_settings(command, tmp_path, monkeypatch):
    (tmp_path / "zh.yaml").write_text("browser: {language: zh}\n")
    monkeypatch.setattr("backtrack_agent.checks.connect", lambda name, browser: command._connect(name, "", browser))
    command("doctor", "--device", "virtual", "--config", "zh.yaml")
    assert command.browser.language == "zh"
