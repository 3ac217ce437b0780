import subprocess
import sys
from types import SimpleNamespace

import pytest

from backtrack_agent.errors import InputError
from backtrack_agent.models import loading
from backtrack_agent.models.dialects.names import dialect_of_model
from backtrack_agent.models.loading import load_model


@pytest.mark.parametrize(
    ("name", "dialect"),
    [
        (loading.DEFAULT_MODEL, "native"),
        (loading.DEFAULT_PHONE_MODEL, "gui-owl-1.5"),
        ("hub/models--mPLUG--GUI-Owl-1.5-4B-Instruct/snapshots/0a1b", "gui-owl-1.5"),
        ("mPLUG/GUI-Owl-7B", "qwen2.5-vl"),
        ("qwen2.5vl:7b", "qwen2.5-vl"),
        ("Qwen/Qwen3-VL-8B-Thinking", "qwen3-vl"),
        ("Qwen/Qwen2-VL-7B-Instruct", "native"),
        ("ByteDance-Seed/UI-TARS-1.5-7B", "ui-tars-1.5"),
        ("C:\\models\\MAI-UI-8B\\", "mai-ui"),
        ("autoglm-phone", "autoglm"),
        ("inclusionAI/UI-Venus-2-9B", "ui-venus-2"),
        ("qwen3-vl-runs/other", "native"),
    ],
)
def test_the_dialect_comes_from_the_name(name, dialect):
    assert dialect_of_model(name).name == dialect


@pytest.mark.parametrize(
    "name", ["UI-TARS-7B-DPO", "UI-Venus-1.5-2B", "UI-Venus-2B", "doubao-1.5-ui-tars", "qwen3-vl-mai-ui", "gui-owl"]
)
def test_a_name_that_leaves_the_frame_in_doubt_is_not_guessed_from(name):
    with pytest.raises(InputError, match="--dialect"):
        dialect_of_model(name)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"dialect": "qwen"}, "no dialect 'qwen'.*qwen3-vl"),
        ({"name": "./missing"}, "no model folder"),
        ({"name": "gpt-4o"}, "--base-url"),
        ({"name": "x" * 5000}, "no model folder"),
        ({"name": " "}, "empty"),
        ({"name": "http://localhost/v1"}, "--base-url"),
        ({"name": "vlm", "base_url": ""}, "not an http"),
        ({"name": "vlm", "base_url": "", "adapter": "mine"}, "takes no adapter"),
        ({"name": "vlm", "base_url": "", "timeout": 0}, "timeout"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(InputError, match=message):
        load_model(**options)


def test_a_missing_extra_gives_the_pip_command(monkeypatch):
    monkeypatch.setattr(loading, "find_spec", lambda package: None)
    with pytest.raises(InputError, match=r"pip install 'backtrack-agent\[local\]'"):
        load_model()


def test_a_trained_folder_keeps_its_own_dialect_whatever_it_is_called(monkeypatch, tmp_path):
    back_end = SimpleNamespace(LocalModel=lambda source, **options: options["dialect"])
    monkeypatch.setitem(sys.modules, "backtrack_agent.models.local.model", back_end)
    monkeypatch.setattr(loading, "find_spec", lambda package: package)
    (folder := tmp_path / "qwen3-vl-tuned").mkdir()
    assert load_model(folder) == "qwen3-vl"
    (folder / "backtrack.json").write_text("{}", encoding="utf-8")
    assert load_model(folder) == "native"


def test_the_served_back_end_and_the_roles_import_no_torch():
    modules = "models.loading", "models.served.model", "agent.generator", "agent.judger", "agent.reflector"
    code = "".join(f"import backtrack_agent.{module}\n" for module in modules)
    assert subprocess.run([sys.executable, "-c", f"{code}import sys; sys.exit('torch' in sys.modules)"]).returncode == 0
