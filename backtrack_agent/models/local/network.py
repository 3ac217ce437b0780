"""The language model and the reward head, as running and training both use them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import nn

from backtrack_agent.models.local import attention
from backtrack_agent.models.local.packing import Packed
from backtrack_agent.models.local.vision import QWEN_FAMILIES

Reads = Sequence[tuple[int, int]]
"""A reply, as each of its tokens with the row of the input that predicts it."""


class Network(nn.Module):
    def __init__(self, model: Any, yes: int, no: int) -> None:
        super().__init__()
        self.grid_positions: bool = model.config.model_type in QWEN_FAMILIES
        self.text = model.model.language_model if self.grid_positions else model.model.text_model
        self.text.set_attn_implementation(attention.NAME)
        self.vocabulary = model.lm_head
        self.yes_no = yes, no
        # FSDP shards the model by this kind of module.
        self._no_split_modules = [type(self.text.layers[0]).__name__]
        # Untrained, the head gives the model's own odds of answering yes rather than no.
        self.head = nn.Linear(self.vocabulary.in_features, 1)
        with torch.no_grad():
            self.head.weight.copy_(self.vocabulary.weight[yes].float() - self.vocabulary.weight[no].float())
            self.head.bias.zero_()
        self._marked: torch.Tensor | None = None

    @property
    def device(self) -> torch.device:
        return self.head.weight.device

    def adapt_marked_only(self) -> None:
        """Let the attached LoRA adapter act on marked tokens alone, so that all roles still share a prefix."""
        for name, module in self.text.named_modules():
            if ".lora_B." in name:
                module.register_forward_hook(self._gate)

    def _gate(self, module: nn.Module, inputs: object, change: torch.Tensor) -> torch.Tensor:
        return change * (0 if self._marked is None else self._marked)

    def forward(
        self, packed: Packed, replies: Sequence[Reads] = (), rewards: Sequence[int] = (), cache: Any = None
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """The log-likelihood of each reply, and the reward head's logit at each row of `rewards`."""
        states = self.states(packed, cache)
        with torch.autocast(self.device.type, enabled=False):
            logits = self.head(states[list(rewards)].to(self.head.weight.dtype))[:, 0].float()
        return self._likelihoods(states, replies), logits

    def states(self, packed: Packed, cache: Any = None) -> torch.Tensor:
        """The last layer's output for each token. The tokens' keys and values are added to `cache`."""
        tokens = packed.tokens.to(self.device)
        inputs = self.text.embed_tokens(tokens.clamp(min=0))
        # It stays until the next pass, since activation checkpointing runs the layers again for the gradient.
        self._marked = None if packed.marked is None else packed.marked.to(self.device)[:, None]
        extras: dict[str, Any] = {}
        if packed.pictures:
            assert packed.features is not None
            features = packed.features.to(inputs)
            inputs = inputs.masked_scatter((tokens < 0)[:, None], features[0])
            if len(features) > 1:
                extras = {"visual_pos_masks": (tokens < 0)[None], "deepstack_visual_embeds": list(features[1:])}
        if (mask := packed.mask(self.device)) is not None:
            extras["blocks"] = attention.blocks_of(mask, inputs.dtype)
            mask = attention.as_bias(mask, inputs.dtype)[None, None]
        positions = packed.positions[:, None] if self.grid_positions else packed.positions[:1]
        output = self.text(
            inputs_embeds=inputs[None],
            attention_mask=mask,
            position_ids=positions.to(self.device),
            cache=cache,
            use_cache=cache is not None,
            **extras,
        )
        states: torch.Tensor = output.last_hidden_state[0]
        return states

    def _likelihoods(self, states: torch.Tensor, replies: Sequence[Reads]) -> torch.Tensor:
        """Logits are computed only for the rows that are read, and once for each."""
        totals = states.new_zeros(len(replies), dtype=torch.float32)
        if not replies:
            return totals
        reads = [(index, row, token) for index, reply in enumerate(replies) for row, token in reply]
        owners, rows, tokens = torch.from_numpy(np.array(reads)).to(self.device).T
        distinct, places = rows.unique(return_inverse=True)
        log_probabilities = self.vocabulary(states[distinct]).log_softmax(-1)
        return totals.index_add(0, owners, log_probabilities[places, tokens].float())
