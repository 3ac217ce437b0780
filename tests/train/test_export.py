import json
import shutil
from dataclasses import replace

import pytest
import torch
from safetensors.torch import load_file, save_file

from backtrack_agent.datasets.build.folders import filled_at_once
from backtrack_agent.datasets.held_out import fingerprint, trained_goals
from backtrack_agent.errors import InputError, ModelError
from backtrack_agent.models.loading import load_model
from backtrack_agent.models.local.manifest import Calibration, Export, Manifest, read_manifest, write_manifest
from backtrack_agent.models.protocol import Prompt
from backtrack_agent.train.merging import merge_folder
from backtrack_agent.train.stages import train_part
from tests.compat.probes import backtrack
from tests.models.local.test_model import Plain, noise
from tests.models.served.conftest import says, server  # noqa: F401

PROMPT = Prompt("judger", ("Task: open", noise(1), "Did it help?"), system="Be brief.", wants="verdict")


def listing(*tokens):
    top = [{"token": token, "logprob": value} for token, value in tokens]
    return says(top[0]["token"], "length", {"content": [{**top[0], "top_logprobs": top}]})


def with_tied_embeddings(base, folder):
    """As the small Qwen models have them: the file holds no output layer."""
    shutil.copytree(base, folder)
    config = json.loads((folder / "config.json").read_bytes())
    config["tie_word_embeddings"] = config["text_config"]["tie_word_embeddings"] = True
    (folder / "config.json").write_text(json.dumps(config), encoding="utf-8")
    weights = load_file(base / "model.safetensors")
    del weights["lm_head.weight"]
    save_file(weights, folder / "model.safetensors")
    return folder


@pytest.mark.parametrize("family", ["idefics3", "qwen3_vl"])
def test_plain_transformers_behind_a_server_gives_the_trained_judgers_score(recipe, tiny, family, tmp_path, server):  # noqa: F811
    base = with_tied_embeddings(tiny(family), tmp_path / "base") if "qwen" in family else tiny(family)
    made = recipe(model=str(base), updates=3)
    train_part("all", made)
    calibration = Calibration(scale=0.3, bias=-0.4, threshold=0.7)
    write_manifest(made.out, read_manifest(made.out).model_copy(update={"calibration": calibration}))
    backtrack(tmp_path, "export", made.out, "--out", "merged")
    wanted = load_model(made.out).score(PROMPT)

    plain = Plain(tmp_path / "merged", PROMPT)
    server.names = ["/elsewhere/merged"]
    server.answers.append(listing(*((word, plain.likelihood(word).item()) for word in (" Yes", " No"))))
    served = load_model(tmp_path / "merged", base_url=server.url)
    assert served.score(PROMPT) == pytest.approx(wanted, abs=1e-4)
    assert (served.threshold, served.prompt_version, server.requests[0]["model"]) == (0.7, 4, "/elsewhere/merged")
    assert load_model(tmp_path / "merged").score(PROMPT) == pytest.approx(wanted, abs=1e-4)
    before = Plain(base, PROMPT).model
    assert torch.equal(plain.model.get_input_embeddings().weight, before.get_input_embeddings().weight)
    assert fingerprint("open the alpha!") in trained_goals(tmp_path / "merged")


def test_roles_with_adapters_of_their_own_are_models_of_their_own_and_train_further(recipe, tmp_path):
    made = recipe(updates=1)
    for role in ("generator", "judger"):
        train_part(role, made)
    notes = merge_folder(made.out, tmp_path / "merged")
    assert "judger only" in notes[1]
    assert [read_manifest(tmp_path / "merged" / role).export.roles for role in ("generator", "judger")] == [
        ("generator",),
        ("judger",),
    ]
    further = recipe(model=str(tmp_path / "merged" / "judger"), out="further", updates=1)
    train_part("judger", further)
    manifest = read_manifest(further.out)
    assert (manifest.export, manifest.base_model) == (None, further.model)


def test_training_teaches_the_judger_to_say_its_verdict(recipe, tiny, tmp_path):
    train_part("judger", made := recipe(updates=15, rate=3e-2))
    merge_folder(made.out, tmp_path / "merged")
    prompt = replace(PROMPT, parts=("Task: Open the Alpha", noise(1), "new page. Did it help?"))
    before, after = (
        sum(plain.likelihood(word).exp() for word in (" Yes", " No"))
        for plain in (Plain(tiny("idefics3"), prompt), Plain(tmp_path / "merged", prompt))
    )
    assert after > 10 * before


@pytest.fixture
def exported(tmp_path, server):  # noqa: F811
    """Only an export's manifest, as on a machine beside the server."""
    calibration, export = Calibration(threshold=0.97), Export(roles=("judger",), square=32)
    write_manifest(tmp_path, Manifest(base_model=".", dialect="gui-owl-1.5", calibration=calibration, export=export))
    server.names = [str(tmp_path)]
    return load_model(base_url=server.url)


def test_with_no_log_probabilities_the_word_decides_and_the_user_is_told_once(exported, server, capsys):  # noqa: F811
    server.answers += [says(" Yes", "length"), says("No", "length")]
    assert [exported.score(PROMPT) >= exported.threshold for _ in range(2)] == [True, False]
    assert capsys.readouterr().err.count("no log-probabilities") == 1
    assert exported.dialect == "gui-owl-1.5"


def test_a_word_that_is_not_listed_is_bounded_and_neither_is_an_error(exported, server):  # noqa: F811
    server.answers += [listing(("ĠYes", -0.1), ("yes", -3), ("tap", -9.1)), listing(("tap", -0.1), ("yes", -3))]
    assert exported.score(PROMPT) == pytest.approx(torch.tensor(9.0).sigmoid().item())
    with pytest.raises(ModelError, match="neither Yes nor No"):
        exported.score(PROMPT)


def test_a_server_with_another_model_is_refused(exported, server, tmp_path):  # noqa: F811
    server.names = ["the-base-model"]
    with pytest.raises(InputError, match="Serve the export under that name"):
        load_model(tmp_path, base_url=server.url)


def test_an_export_overwrites_nothing_and_leaves_nothing_half_written(data, tmp_path):
    (tmp_path / "mine.txt").write_text("kept", encoding="utf-8")
    backtrack(tmp_path, "export", data, "--out", ".", code=2)
    backtrack(tmp_path, "export", ".", "--out", "new", code=2)
    with pytest.raises(KeyboardInterrupt), filled_at_once(tmp_path / "cut") as folder:
        (folder / "half").touch()
        raise KeyboardInterrupt
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["mine.txt"]
