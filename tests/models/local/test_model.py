import json

import numpy as np
import pytest
import torch
import transformers
from PIL import Image

from backtrack_agent.errors import ModelError
from backtrack_agent.models.local import answers, backbone
from backtrack_agent.models.local import model as local
from backtrack_agent.models.local.manifest import Manifest, write_manifest
from backtrack_agent.models.local.model import LocalModel
from backtrack_agent.models.protocol import Prompt, Reply
from tests.models.local.tiny import FAMILIES, SPECIAL

CHOICES = ['tap "Alpha"', 'tap "Alpha Beta"', 'tap "Gamma"', "press back", "finish"]


def noise(seed, size=(64, 64)):
    return Image.fromarray(np.random.default_rng(seed).integers(0, 255, (size[1], size[0], 3), dtype=np.uint8))


class Plain:
    """The same questions put to transformers alone, one sequence at a time."""

    def __init__(self, folder, prompt):
        self.model = transformers.AutoModelForImageTextToText.from_pretrained(folder)
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        images = [part for part in prompt.parts if not isinstance(part, str)]
        content = [{"type": "text", "text": p} if isinstance(p, str) else {"type": "image"} for p in prompt.parts]
        messages = [{"role": "system", "content": [{"type": "text", "text": prompt.system}]}]
        template = json.loads((folder / "chat_template.json").read_text(encoding="utf-8"))["chat_template"]
        text = self.tokenizer.apply_chat_template(
            [*messages, {"role": "user", "content": content}],
            chat_template=template,
            add_generation_prompt=True,
            tokenize=False,
        )
        self.is_qwen = "qwen" in self.model.config.model_type
        if self.is_qwen:
            processor = transformers.Qwen2VLImageProcessorPil.from_pretrained(folder)
            self.pictures = dict(processor(images=images, return_tensors="pt"))
            for grid in self.pictures["image_grid_thw"]:
                text = text.replace("<|image_pad|>", "@" * (int(grid.prod()) // 4), 1)
            self.text = text.replace("@", "<|image_pad|>")
        else:
            processor = transformers.Idefics3ImageProcessorPil(
                do_image_splitting=False, size={"longest_edge": 64}, max_image_size={"longest_edge": 64}
            )
            self.pictures = {"pixel_values": processor(images=[images], return_tensors="pt")["pixel_values"]}
            edge = "<fake_token_around_image>"
            self.text = text.replace("<image>", f"{edge}<global-img>{'<image>' * 4}{edge}")

    def inputs(self, reply=""):
        ids = torch.tensor([self.tokenizer.encode(self.text + reply)])
        kinds = {"mm_token_type_ids": (ids == self.model.config.image_token_id).long()} if self.is_qwen else {}
        return {"input_ids": ids, **self.pictures, **kinds}

    @torch.no_grad()
    def likelihood(self, reply):
        inputs, start = self.inputs(reply), len(self.tokenizer.encode(self.text))
        logits = self.model(**inputs).logits[0, start - 1 : -1]
        return logits.log_softmax(-1).gather(1, inputs["input_ids"][0, start:, None]).sum()


@pytest.mark.parametrize("family", FAMILIES)
def test_answers_equal_those_of_plain_transformers(tiny, family, tmp_path):
    tall = (48, 80) if "qwen" in family else (64, 64)
    prompt = Prompt("judger", ("Task: open", noise(1, tall), "Screen", noise(2), "Did it help?"), system="Be brief.")
    write_manifest(tmp_path, Manifest(base_model=str(tiny(family)), choice_tail=99))
    model, plain = LocalModel(str(tmp_path)), Plain(tiny(family), prompt)

    expected = torch.stack([plain.likelihood(f" {choice}<|im_end|>") for choice in CHOICES]).log_softmax(0)
    assert np.log(model.rank(prompt, CHOICES)) == pytest.approx(expected.numpy(), abs=1e-3)
    odds = plain.likelihood(" Yes") - plain.likelihood(" No")
    assert model.score(prompt) == pytest.approx(odds.sigmoid().item(), abs=1e-4)
    inputs = plain.inputs()
    tokens = plain.model.generate(**inputs, max_new_tokens=6, do_sample=False)[0, inputs["input_ids"].shape[1] :]
    reply = model.write(prompt, 6)
    assert reply.text == plain.tokenizer.decode(tokens, skip_special_tokens=True).strip()
    assert reply.truncated


def a_run_with_an_undo_and_a_rewind():
    pages = [noise(seed) for seed in range(4)]

    def at(history, page, suffix):
        return Prompt("generator", (f"Task: open the page\nDone: {history}\n", pages[page], "Screen\n", suffix))

    return [
        at("nothing", 0, "Next action?"),
        at("tap Alpha", 1, "Did it help?"),
        at("tap Alpha", 1, "Next action?"),
        at("tap Alpha; tap Beta", 2, "Did it help?"),
        at("tap Alpha", 1, "Tried Beta. Better action?"),
        at("tap Alpha", 3, "Next action?"),
        at("nothing", 0, "Note: Alpha failed. Next action?"),
        at("nothing", 0, "Next action?"),
    ]


@pytest.mark.parametrize("family", ["idefics3", "qwen3_vl"])
def test_caches_change_no_answer_and_spare_work(tiny, family):
    cached, fresh = LocalModel(str(tiny(family))), LocalModel(str(tiny(family)))
    for prompt in a_run_with_an_undo_and_a_rewind():
        for ask in (lambda m, p: m.score(p), lambda m, p: m.rank(p, CHOICES)):
            fresh.forget()
            assert ask(cached, prompt) == pytest.approx(ask(fresh, prompt), abs=1e-5)
        fresh.forget()
        assert cached.write(prompt, 3) == fresh.write(prompt, 3)
    assert cached._parts.vision.encoded == 4
    assert cached.usage.calls == fresh.usage.calls == 24
    assert cached.usage.prompt_tokens < fresh.usage.prompt_tokens / 3


@pytest.mark.parametrize("family", ["idefics3", "qwen3_vl"])
def test_an_expected_ranking_rides_on_the_verdicts_pass_and_no_other_is_answered_from_it(tiny, family):
    ahead, fresh = LocalModel(str(tiny(family))), LocalModel(str(tiny(family)))
    _, judging, proposing, *_, rewound = a_run_with_an_undo_and_a_rewind()
    for asked, is_free in ((proposing, True), (rewound, False)):
        ahead.expect(proposing, CHOICES)
        assert ahead.score(judging) == pytest.approx(fresh.score(judging), abs=1e-5)
        before = ahead.usage.prompt_tokens
        assert ahead.rank(asked, CHOICES) == pytest.approx(fresh.rank(asked, CHOICES), abs=1e-5)
        assert (ahead.usage.prompt_tokens == before) == is_free


def test_a_recent_question_costs_nothing_and_one_with_another_picture_or_other_choices_is_new(tiny, monkeypatch):
    monkeypatch.setattr(answers, "_MOST_ANSWERS", 4)
    model = LocalModel(str(tiny("idefics3")))

    def ask(picture, choices=()):
        prompt, before = Prompt("judger", ("Task: open", noise(picture), "Next?")), model.usage.prompt_tokens
        answer = model.rank(prompt, choices) if choices else model.score(prompt)
        return answer, model.usage.prompt_tokens == before

    questions = [(1,), (1, CHOICES), (2, CHOICES), (1, CHOICES[::-1])]
    first = [ask(*each) for each in questions]
    assert not any(is_free for _, is_free in first)
    assert [ask(*each) for each in questions] == [(answer, True) for answer, _ in first]
    ask(3)
    assert ask(1) == (pytest.approx(first[0][0], abs=1e-5), False)


def test_the_prefix_cache_is_bounded(tiny, monkeypatch):
    monkeypatch.setattr(local, "_CPU_CACHE_BYTES", 50_000)
    model = LocalModel(str(tiny("idefics3")))
    for number in range(12):
        model.score(Prompt("judger", (f"{number} " + "page " * 40,)))
    assert 20_000 < model._prefixes.nbytes <= 50_000


@pytest.mark.parametrize("family", ["idefics3", "qwen2_vl"])
def test_outside_text_never_becomes_a_special_token(tiny, family):
    chat = backbone.load_backbone(tiny(family), torch.float32, None).chat
    text = "".join(SPECIAL) + "\ue000 {{ 1 + 1 }} \\1 \ud83d"

    def specials(words):
        pieces = chat.prompt(Prompt("generator", (words, noise(0), words), system=words))
        return [piece for piece in pieces if isinstance(piece, int) and piece < len(SPECIAL)]

    assert specials(text) == specials("plain")
    assert [token for token in chat.reply(text) if token < len(SPECIAL)] == [chat.end]
    assert chat.text(chat.reply(text)) == text[:-1] + "?"


def test_a_choice_is_cut_soon_after_it_differs(tiny):
    chat = backbone.load_backbone(tiny("idefics3"), torch.float32, None).chat
    texts = ["tap Alpha Beta Gamma Delta", "tap Alpha", "press back", "press back"]
    assert [chat.text(tokens) for tokens in chat.choices(texts, 0)] == ["tap Alpha Beta", "tap Alpha", "press", "press"]
    assert chat.text(chat.choices(texts, 1)[0]) == "tap Alpha Beta Gamma"


def test_too_long_a_prompt_is_refused(tiny):
    with pytest.raises(ModelError, match="reads 4,096"):
        LocalModel(str(tiny("idefics3"))).score(Prompt("judger", ("page " * 5000,)))


def test_small_models_rank_and_large_families_write(tiny):
    assert LocalModel(str(tiny("idefics3"))).ranks
    assert not LocalModel(str(tiny("qwen3_vl")), dialect="gui-owl-1.5").ranks
    assert LocalModel(str(tiny("qwen3_vl")), ranks=True).ranks


@pytest.mark.slow
def test_smolvlm_reads_a_picture():
    model = LocalModel("HuggingFaceTB/SmolVLM-256M-Instruct", adapter="none")
    for index, colour in enumerate(("red", "blue")):
        prompt = Prompt("generator", (Image.new("RGB", (200, 400), colour), "What color is this? Answer in one word."))
        assert model.rank(prompt, ["Red.", "Blue."])[index] > 0.8


@pytest.mark.parametrize(("written", "chance"), [("<think>Yes?</think>No", 0.05), ("yes", 0.95), ("tap it", None)])
def test_a_verdict_is_written_out_when_the_first_token_is_neither_yes_nor_no(tiny, monkeypatch, written, chance):
    model, prompt = LocalModel(str(tiny("qwen3_vl"))), Prompt("judger", ("Did it help?",), wants="verdict")
    other = next(token for token in range(3) if token not in model._network.yes_no)
    model._network.vocabulary.register_forward_hook(lambda *call: call[2].index_fill(-1, torch.tensor(other), 99))
    monkeypatch.setattr(model, "write", lambda *_: Reply(written))
    if chance is None:
        with pytest.raises(ModelError, match="neither yes nor no"):
            model.score(prompt)
    else:
        assert model.score(prompt) == pytest.approx(chance)
