"""Tiny models of the true architectures, with a tokenizer made here."""

import json

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

FAMILIES = ("idefics3", "smolvlm", "qwen2_vl", "qwen2_5_vl", "qwen3_vl")
SPECIAL = [
    "<|im_start|>", "<|im_end|>", "<image>", "<fake_token_around_image>", "<global-img>",
    "<|vision_start|>", "<|vision_end|>", "<|image_pad|>", "<|video_pad|>",
]  # fmt: skip
_WORDS = """Task: Done: nothing Screen Next action? Better Did it help? Is the task done? Yes No new page tap type into
press back home finish keep scroll down up open Tried opened with that does not seem to help user assistant system
Open the Home Alpha Beta Gamma Delta"""
_TEMPLATE = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{% for c in m.content %}"
    "{% if c.type == 'image' %}PICTURE{% else %}{{ c.text }}{% endif %}{% endfor %}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant:{% endif %}"
)


def save_tiny_model(family, folder, more_words="", phrases=()):
    """Each of `phrases` is one token."""
    tokenizer = _tokenizer(more_words)
    tokenizer.add_tokens(list(phrases))
    is_qwen = family.startswith("qwen")
    picture = "<|vision_start|><|image_pad|><|vision_end|>" if is_qwen else "<image>"
    torch.manual_seed(0)
    config = (_qwen if is_qwen else _smol)(family, len(tokenizer))
    model = transformers.AutoModelForImageTextToText.from_config(config)
    # An adapter cannot make the frozen output layer confident if its weights are tiny.
    torch.nn.init.normal_(model.lm_head.weight, std=0.3)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    template = {"chat_template": _TEMPLATE.replace("PICTURE", picture)}
    (folder / "chat_template.json").write_text(json.dumps(template), encoding="utf-8")
    if is_qwen:
        processor = transformers.Qwen2VLImageProcessorPil(
            patch_size=8, size={"shortest_edge": 256, "longest_edge": 4096}
        )
    else:
        processor = transformers.Idefics3ImageProcessorPil()
    processor.save_pretrained(folder)
    return folder


def _tokenizer(more_words):
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(
        vocab_size=1500, special_tokens=SPECIAL, initial_alphabet=alphabet, show_progress=False
    )
    tokenizer.train_from_iterator([_WORDS, " ".join(["", *_WORDS.split()]), *_WORDS.split(), more_words], trainer)
    return transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, eos_token="<|im_end|>")


def _text(vocabulary):
    return {
        "vocab_size": vocabulary,
        "hidden_size": 32,
        "intermediate_size": 64,
        "num_hidden_layers": 2,
        "num_attention_heads": 2,
        "num_key_value_heads": 1,
        "head_dim": 16,
        "max_position_embeddings": 4096,
        # Large weights make every token and position matter, so that a wrong mask shows.
        "initializer_range": 0.2,
        "bos_token_id": 0,
        "eos_token_id": 1,
        "pad_token_id": None,
    }


def _smol(family, vocabulary):
    vision = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    return transformers.AutoConfig.for_model(
        family,
        text_config={"model_type": "llama", **_text(vocabulary)},
        vision_config={**vision, "image_size": 64, "patch_size": 16},
        scale_factor=2,
        image_token_id=SPECIAL.index("<image>"),
        pad_token_id=None,
    )


def _qwen(family, vocabulary):
    vision = {"depth": 2, "num_heads": 2, "patch_size": 8, "initializer_range": 0.2}
    if family == "qwen2_vl":
        vision |= {"embed_dim": 16, "hidden_size": 32}
    else:
        vision |= {"hidden_size": 16, "intermediate_size": 32, "out_hidden_size": 32}
    if family == "qwen2_5_vl":
        vision |= {"window_size": 32, "fullatt_block_indexes": [1]}
    if family == "qwen3_vl":
        vision |= {"deepstack_visual_indexes": [0], "num_position_embeddings": 16}
    rope = {"rope_type": "default", "rope_theta": 100.0, "mrope_section": [4, 2, 2]}
    return transformers.AutoConfig.for_model(
        family,
        text_config={**_text(vocabulary), "rope_parameters": rope},
        vision_config=vision,
        image_token_id=SPECIAL.index("<|image_pad|>"),
        video_token_id=SPECIAL.index("<|video_pad|>"),
        vision_start_token_id=SPECIAL.index("<|vision_start|>"),
        vision_end_token_id=SPECIAL.index("<|vision_end|>"),
    )
