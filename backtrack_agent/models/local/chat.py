"""From a prompt to tokens, through the model's chat template. Only the template can give special tokens."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from PIL import Image

from backtrack_agent.errors import InputError
from backtrack_agent.models.local.vision import SMOL_FAMILIES, Picture, Vision
from backtrack_agent.models.protocol import ModelRole, Prompt
from backtrack_agent.textfiles import read_text


class Mark:
    """The place in a prompt from which the critic's adapter acts. It takes up no token."""


Piece = int | Picture | Mark

# The template is rendered with this in place of each text, so that it never sees what a screen or a user wrote.
_SLOT = "\ue000"


class Chat:
    def __init__(self, folder: Path, config: Any, vision: Vision) -> None:
        from transformers import AutoTokenizer

        self._tokenizer = AutoTokenizer.from_pretrained(folder)
        self._template = _read_template(folder) or self._tokenizer.chat_template
        if not self._template:
            raise InputError(f"{folder} has no chat template. Use the model's instruction-tuned version.")
        self._vision = vision
        added = self._tokenizer.added_tokens_decoder
        self._special: dict[str, int] = {token.content: number for number, token in added.items() if token.special}
        self._splitter = re.compile(f"({'|'.join(map(re.escape, sorted(self._special, key=len, reverse=True)))})")
        self._image_token: int = config.image_token_id
        self._around_picture: tuple[list[int], list[int]] = [], []
        if config.model_type in SMOL_FAMILIES:
            edge, whole = self._tokenizer.convert_tokens_to_ids(["<fake_token_around_image>", "<global-img>"])
            self._around_picture = [edge, whole], [edge]
        closing = self._render(Prompt("generator", ("",))).rpartition(_SLOT)[2]
        self._space = "" if closing[-1:].isspace() else " "
        end = self._splitter.search(closing)
        self.end: int = self._special[end[0]] if end else self._tokenizer.eos_token_id
        self.stops = {self.end, self._tokenizer.eos_token_id}
        self.marked_roles: tuple[ModelRole, ...] = ()
        """Their prompts get a `Mark` before the suffix, but for the guard's question, which no critic learns."""

    def prompt(self, prompt: Prompt) -> list[Piece]:
        parts = [part for turn in prompt.turns for part in turn.parts]
        texts = (part for part in parts if isinstance(part, str))
        images = (part for part in parts if not isinstance(part, str))
        rendered = self._render(prompt)
        if prompt.role not in self.marked_roles or prompt.wants == "risk":
            return self._pieces(rendered, texts, images)
        shared, slot, closing = rendered.rpartition(_SLOT)
        return [*self._pieces(shared, texts, images), Mark(), *self._pieces(slot + closing, texts, images)]

    def _pieces(self, rendered: str, texts: Iterator[str], images: Iterator[Image.Image]) -> list[Piece]:
        pieces: list[Piece] = []
        for chunk in self._splitter.split(rendered):
            if self._special.get(chunk) == self._image_token:
                before, after = self._around_picture
                pieces += [*before, self._vision.picture(next(images)), *after]
            elif chunk in self._special:
                pieces.append(self._special[chunk])
            elif chunk:
                pieces += self._plain(re.sub(_SLOT, lambda _: next(texts), chunk))
        return pieces

    def reply(self, text: str) -> list[int]:
        """A whole reply's tokens, with the one that ends it."""
        return [*self._plain(self._space + text), self.end]

    def choices(self, texts: Sequence[str], tail: int) -> list[list[int]]:
        """Each choice's tokens, cut `tail` tokens after the first that no other choice shares.

        The rest would cost time, and would count against a row merely for having a long label.
        """
        replies = [tuple(self.reply(text)) for text in texts]
        sharing = Counter(reply[:length] for reply in set(replies) for length in range(1, len(reply) + 1))
        unique = (next(n for n in range(1, len(reply) + 1) if sharing[reply[:n]] == 1) for reply in replies)
        return [list(reply[: length + tail]) for reply, length in zip(replies, unique, strict=True)]

    def text(self, tokens: Sequence[int]) -> str:
        return str(self._tokenizer.decode(tokens, skip_special_tokens=True)).strip()

    def _plain(self, text: str) -> list[int]:
        # A lone surrogate, which a damaged label can hold, is not text to the tokenizer.
        text = text.encode("utf-8", "replace").decode("utf-8")
        return list(self._tokenizer.encode(text, add_special_tokens=False, split_special_tokens=True, verbose=False))

    def _render(self, prompt: Prompt) -> str:
        text, image = {"type": "text", "text": _SLOT}, {"type": "image"}
        messages = [
            {"role": speaker, "content": [text if isinstance(part, str) else image for part in parts]}
            for speaker, parts in prompt.turns
        ]
        return str(
            self._tokenizer.apply_chat_template(
                messages, chat_template=self._template, add_generation_prompt=True, tokenize=False
            )
        )


def _read_template(folder: Path) -> str | None:
    """The processor's template, which knows about pictures where the tokenizer's may not."""
    if (path := folder / "chat_template.jinja").is_file():
        return read_text(path)
    if (path := folder / "chat_template.json").is_file():
        return str(json.loads(read_text(path))["chat_template"])
    return None
