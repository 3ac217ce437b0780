"""SmolVLM as transformers and peft are usually called, with our prompts, precision and picture size."""

from pathlib import Path
from typing import Any, Self

import torch
import transformers
from peft import PeftModel

from backtrack_agent.models.local.backbone import choose_device, choose_dtype
from backtrack_agent.models.local.files import locate
from backtrack_agent.models.protocol import Prompt


class PlainModel:
    def __init__(self, folder: Path, side: int | None) -> None:
        transformers.utils.logging.set_verbosity_error()
        transformers.utils.logging.disable_progress_bar()
        self.device = choose_device(None)
        self.dtype = choose_dtype(self.device)
        self.model: Any = transformers.AutoModelForImageTextToText.from_pretrained(folder, dtype=self.dtype)
        self.model.to(self.device)
        vision = self.model.config.vision_config
        size = {"longest_edge": side or vision.image_size}
        self._processor = transformers.AutoProcessor.from_pretrained(
            folder,
            do_image_splitting=False,
            size=size,
            max_image_size=size,
            image_seq_len=(size["longest_edge"] // vision.patch_size // self.model.config.scale_factor) ** 2,
        )

    @classmethod
    def trained(cls, source: str) -> Self:
        """With the generator's adapter merged in."""
        files = locate(source)
        plain = cls(files.base, files.manifest.image_side)
        if files.trained:
            adapter = files.trained / files.manifest.adapters["generator"]
            plain.model = PeftModel.from_pretrained(plain.model, str(adapter)).merge_and_unload()
        return plain

    def tokens(self, text: str) -> list[int]:
        return list(self._processor.tokenizer.encode(f" {text}", add_special_tokens=False))

    def inputs(self, prompt: Prompt, reply: str = "") -> dict[str, torch.Tensor]:
        content = [{"type": "text", "text": p} if isinstance(p, str) else {"type": "image"} for p in prompt.parts]
        text = self._processor.apply_chat_template([{"role": "user", "content": content}], add_generation_prompt=True)
        images = [part for part in prompt.parts if not isinstance(part, str)]
        inputs = self._processor(text=f"{text} {reply}".rstrip(), images=images or None, return_tensors="pt")
        return dict(inputs.to(self.device, dtype=self.dtype))
