import json
import shutil
from types import SimpleNamespace

import huggingface_hub
import pytest
import torch
import transformers
from peft import LoraConfig, get_peft_model
from safetensors.torch import save_file

from backtrack_agent.errors import InputError, ModelError
from backtrack_agent.models.local import files
from backtrack_agent.models.local.manifest import HEAD_FILE, ROLES, Calibration, Manifest, write_manifest
from backtrack_agent.models.local.model import LocalModel
from backtrack_agent.models.protocol import Prompt

CHOICES = ["tap Alpha", "press back", "finish"]


@pytest.fixture
def base(tiny):
    return str(tiny("idefics3"))


def save_adapter(base, folder, seed):
    torch.manual_seed(seed)
    model = transformers.AutoModelForImageTextToText.from_pretrained(base)
    config = LoraConfig(r=2, target_modules=r".*text_model.*\.v_proj", init_lora_weights=False)
    get_peft_model(model, config).save_pretrained(folder)
    save_file({"weight": torch.zeros(1, 32), "bias": torch.tensor([1.0])}, folder / HEAD_FILE)
    return str(folder)


def ranking(model, role="generator"):
    return model.rank(Prompt(role, ("Task: open the page\nNext action?",)), CHOICES)


def test_each_role_gets_its_own_adapter_and_cache(base, tmp_path):
    alone = {
        name: LocalModel(base, adapter=save_adapter(base, tmp_path / name, seed)) for seed, name in enumerate("ab")
    }
    calibration = Calibration(scale=2, bias=-1, threshold=0.3)
    write_manifest(
        tmp_path, Manifest(base_model=base, adapters={"generator": "a", "judger": "b"}, calibration=calibration)
    )
    model = LocalModel(str(tmp_path))
    expected = {"generator": alone["a"], "judger": alone["b"], "reflector": LocalModel(base)}
    for role in (*ROLES, *ROLES):
        assert ranking(model, role) == pytest.approx(ranking(expected[role]), abs=1e-5)
    assert ranking(model, "generator") != pytest.approx(ranking(model, "reflector"), abs=1e-4)
    assert model.threshold == 0.3
    assert model.score(Prompt("judger", ("Did it help?",), wants="verdict")) == pytest.approx(0.7311, abs=1e-4)
    risk = Prompt("judger", ("Is it final?",), wants="risk")
    assert model.score(risk) == pytest.approx(alone["b"].score(risk), abs=1e-5)


def test_a_shipped_adapter_is_used_for_its_base_model_unless_declined(base, tmp_path, monkeypatch):
    save_adapter(base, tmp_path / "a", 0)
    write_manifest(tmp_path, Manifest(base_model=base, adapters=dict.fromkeys(ROLES, "a")))
    monkeypatch.setattr(files, "SHIPPED", tmp_path)
    shipped, bare = LocalModel(base), LocalModel(base, adapter="none")
    assert shipped.trained and not bare.trained
    assert ranking(shipped) != pytest.approx(ranking(bare), abs=1e-4)
    assert not any("lora" in name for name, _ in shipped._network.named_parameters())


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("model.safetensors", None, "is not a model"),
        ("model.safetensors", "cut short", "Cannot load"),
        ("config.json", "{", "Cannot load"),
        ("config.json", '{"model_type": "llava"}', "--base-url"),
        ("chat_template.json", None, "no chat template"),
        ("backtrack.json", "{", "is damaged"),
        ("backtrack.json", '{"version": 2}', "Upgrade"),
        ("backtrack.json", '{"version": 1, "base_model": "a/b", "adapters": {"judger": "../x"}}', "subfolder"),
    ],
)
def test_a_bad_folder_gets_one_line(base, tmp_path, name, content, message):
    folder = shutil.copytree(base, tmp_path / "model")
    (folder / name).write_text(content, encoding="utf-8") if content else (folder / name).unlink()
    with pytest.raises(InputError, match=message) as raised:
        LocalModel(str(folder))
    assert "\n" not in str(raised.value)


def test_weights_stored_in_bf16_run_in_fp32(base, tmp_path):
    rounded = transformers.AutoModelForImageTextToText.from_pretrained(base, dtype=torch.bfloat16)
    rounded.save_pretrained(shutil.copytree(base, tmp_path / "half"))
    rounded.float().save_pretrained(shutil.copytree(base, tmp_path / "full"))
    assert ranking(LocalModel(str(tmp_path / "half"))) == pytest.approx(ranking(LocalModel(str(tmp_path / "full"))))


def test_a_bad_adapter_or_device_gets_one_line(base, tiny, tmp_path):
    with pytest.raises(InputError, match="holds no adapter"):
        LocalModel(base, adapter=str(tmp_path))
    adapter = save_adapter(base, tmp_path / "a", 0)
    with pytest.raises(InputError, match="fits the base model"):
        LocalModel(str(tiny("qwen2_vl")), adapter=adapter)
    (tmp_path / "a" / "adapter_model.safetensors").unlink()
    with pytest.raises(InputError, match=r"adapter_model\.safetensors"):
        LocalModel(base, adapter=adapter)
    for device in ("cuda", "abacus"):
        with pytest.raises(InputError, match="Use one of: cpu"):
            LocalModel(base, device=device)


def fake_hub(monkeypatch, model_info, downloads=None):
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *_: None)
    monkeypatch.setattr(huggingface_hub.HfApi, "model_info", lambda *_, **__: model_info())
    monkeypatch.setattr(
        huggingface_hub, "snapshot_download", lambda _, allow_patterns: downloads.extend(allow_patterns) or "x"
    )


def test_only_the_needed_files_are_downloaded(monkeypatch, capsys):
    names = ["model.safetensors", "config.json", "merges.txt", "onnx/config.json", "pytorch_model.bin", "demo.py"]
    downloads = []
    siblings = [SimpleNamespace(rfilename=name, size=10**9) for name in names]
    fake_hub(monkeypatch, lambda: SimpleNamespace(siblings=siblings), downloads)
    files.base_folder("someone/model")
    assert downloads == ["config.json", "merges.txt", "model.safetensors"]
    assert "3.0 GB" in capsys.readouterr().err


def test_an_unknown_id_is_bad_input_and_no_network_is_a_model_failure(monkeypatch):
    def fail(error):
        raise error

    missing = huggingface_hub.errors.HfHubHTTPError(
        "gone", response=SimpleNamespace(status_code=404, headers={}, request=None)
    )
    fake_hub(monkeypatch, lambda: fail(missing))
    with pytest.raises(InputError, match="no model someone/model"):
        files.base_folder("someone/model")
    fake_hub(monkeypatch, lambda: fail(ConnectionError()))
    with pytest.raises(ModelError, match="Check the network"):
        files.base_folder("someone/model")


def test_a_model_that_lacks_a_shard_is_not_whole(tmp_path):
    (tmp_path / "config.json").write_text("{}", encoding="utf-8")
    index = {"weight_map": {"a": "model-1.safetensors", "b": "model-2.safetensors"}}
    (tmp_path / "model.safetensors.index.json").write_text(json.dumps(index), encoding="utf-8")
    (tmp_path / "model-1.safetensors").touch()
    with pytest.raises(InputError, match="all its"):
        files.base_folder(str(tmp_path))
    (tmp_path / "model-2.safetensors").touch()
    assert files.base_folder(str(tmp_path)) == tmp_path
