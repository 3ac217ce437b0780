import re
from pathlib import Path

import pytest
from pydantic import BaseModel

from backtrack_agent import AgentConfig, load_config
from backtrack_agent.agent.config import ablated, presets
from backtrack_agent.models.dialects.names import dialect_of_model
from backtrack_agent.models.served.server import checked_url
from backtrack_agent.textfiles import read_yaml

DIALECTS = {"gui-owl-local": "gui-owl-1.5", "vllm": "gui-owl-1.5", "ollama": "gui-owl-1.5", "hosted": "qwen3-vl"}
DIALECTS |= {"llama-server": "gui-owl-1.5", "anthropic": "native", "gemini": "native"}


def test_every_preset_loads_by_name():
    assert set(presets()) == {"default", "paper", "demo", *DIALECTS}
    assert all(load_config(name) == load_config(path) for name, path in presets().items())


def test_the_default_preset_spells_out_every_default():
    assert read_yaml(presets()["default"]) == AgentConfig().model_dump(mode="json")


def test_the_paper_preset_is_the_paper_ablation():
    assert load_config("paper") == ablated(AgentConfig(), "paper")


def test_the_demo_preset_stops_within_three_minutes():
    assert load_config("demo").limits.seconds < 180


@pytest.mark.parametrize("name", DIALECTS)
def test_a_model_preset_names_its_dialect_and_keeps_the_openai_key_at_home(name):
    model = load_config(name).model
    assert dialect_of_model(model.name).name == DIALECTS[name]
    assert model.base_url is None or checked_url(model.base_url) == model.base_url
    assert model.base_url is None or model.api_key_env != "OPENAI_API_KEY"


def keys(section, prefix=""):
    for name, value in section:
        yield from keys(value, f"{prefix}{name}.") if isinstance(value, BaseModel) else [prefix + name]


def test_every_key_is_documented():
    page = (Path(__file__).parents[2] / "docs" / "configuration.md").read_text(encoding="utf-8")
    assert set(keys(AgentConfig())) <= set(re.findall(r"`([\w.]+)`", page))
