"""A vision-language model in this process."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any

import torch

from backtrack_agent.errors import ModelError
from backtrack_agent.models.local import backbone
from backtrack_agent.models.local.answers import RecentAnswers, question
from backtrack_agent.models.local.chat import Piece
from backtrack_agent.models.local.files import ModelFiles, locate
from backtrack_agent.models.local.kernels import use_onednn
from backtrack_agent.models.local.manifest import is_trained_folder
from backtrack_agent.models.local.network import Reads
from backtrack_agent.models.local.packing import Packed, TokenTree
from backtrack_agent.models.local.prefixes import PrefixCache
from backtrack_agent.models.local.vision import SMOL_FAMILIES
from backtrack_agent.models.protocol import LAYOUTS_VERSION, ModelRole, Prompt, Reply, Usage
from backtrack_agent.models.verdicts import REASONING_TOKENS, read_verdict

_CPU_CACHE_BYTES, _GPU_CACHE_BYTES = 128 << 20, 2 << 30
# A first token this likely, and ten times as likely as yes and no together, shows that the reply begins otherwise.
_ANOTHER_START = 0.25


class LocalModel:
    """SmolVLM, Qwen2-VL, Qwen2.5-VL or Qwen3-VL, with any adapters and the judger's reward head.

    `source` is a hub id, a full model's folder, or a folder that `backtrack train` wrote. `adapter` is a trained or a
    peft folder to put on top, or "none" to leave the shipped one off. A trained folder knows its own dialect and
    whether it ranks; otherwise SmolVLM ranks and the larger families write.
    """

    def __init__(
        self,
        source: str,
        *,
        adapter: str | None = None,
        dialect: str = "native",
        device: str | None = None,
        ranks: bool | None = None,
    ) -> None:
        self.device = backbone.choose_device(device)
        files = locate(source, adapter)
        self.manifest = files.manifest
        self._parts = backbone.load_backbone(files.base, backbone.choose_dtype(self.device), self.manifest.image_side)
        self._switchable = self._load_adapters(files)
        self._network = self._parts.network.eval()
        with _device_failures():
            self._network.to(self.device)
            self._parts.vision.to(self.device)
        use_onednn(self._parts.model)
        self._prefixes = PrefixCache(_CPU_CACHE_BYTES if self.device.type == "cpu" else _GPU_CACHE_BYTES)
        self._lock = threading.Lock()
        self._expected: tuple[Prompt, tuple[str, ...]] | None = None
        self._answers = RecentAnswers()

        self.name = source
        self.dialect = (self.manifest.dialect or dialect) if dialect == "native" else dialect
        is_small = self._parts.model.config.model_type in SMOL_FAMILIES and self.dialect == "native"
        self.ranks = next(choice for choice in (ranks, self.manifest.ranks, is_small) if choice is not None)
        self.threshold = self.manifest.calibration.threshold
        self.blend, self.outcome = self.manifest.calibration.blend, self.manifest.outcome
        self.prompt_version = self.manifest.prompt_version if files.trained or self.ranks else LAYOUTS_VERSION
        self.trained = bool(self.manifest.adapters or self.manifest.export)
        """Whether any adapter is loaded, or was merged in."""
        self.usage = Usage()
        """Prompt tokens are those computed: what came from the cache is not counted."""

    def write(self, prompt: Prompt, max_tokens: int) -> Reply:
        """Generate greedily."""
        with self._call(prompt.role):
            tree, last = self._tree(self._parts.chat.prompt(prompt))
            with self._behind_prefix(prompt.role, tree, last) as (known, cache):
                state = self._network.states(self._packed(tree, known), cache)[-1]
            tokens: list[int] = []
            marked = torch.tensor([tree.is_marked(last)])
            while (token := int(self._network.vocabulary(state).argmax())) not in self._parts.chat.stops:
                if len(tokens) >= max_tokens:
                    break
                position = torch.full((3, 1), tree.position_after(last) + len(tokens))
                tokens.append(token)
                state = self._network.states(Packed(torch.tensor([token]), position, None, marked=marked), cache)[-1]
            self.usage += Usage(reply_tokens=len(tokens))
            return Reply(self._parts.chat.text(tokens), truncated=token not in self._parts.chat.stops)

    def rank(self, prompt: Prompt, choices: Sequence[str]) -> list[float]:
        """Score all choices in one pass behind the prompt."""
        if len(choices) < 2:
            return [1.0] * len(choices)
        with self._call(prompt.role):
            pieces = self._parts.chat.prompt(prompt)
            if (asked := question(self._adapter_for(prompt.role), pieces, choices)) not in self._answers:
                tree, last = self._tree(pieces)
                likelihoods, _ = self._read(prompt.role, tree, last, self._add_choices(tree, last, choices))
                self._answers.keep(asked, self._finite(likelihoods).softmax(0).tolist())
            return list(self._answers[asked])

    def expect(self, prompt: Prompt, choices: Sequence[str]) -> None:
        """Announce the likely next call of `rank`, so that the next `score` computes it in the same pass."""
        self._expected = (prompt, tuple(choices)) if len(choices) > 1 else None

    def score(self, prompt: Prompt) -> float:
        """The reward head's calibrated probability. Whether an action is risky is not its question, but the model's."""
        has_head = self.manifest.head or (self.manifest.export and "judger" in self.manifest.export.roles)
        if prompt.wants == "risk" or not (has_head or self.ranks or self._expected):
            return self._own_answer(prompt)
        with self._call(prompt.role):
            pieces, expected, self._expected = self._parts.chat.prompt(prompt), self._expected, None
            if (asked := question(self._adapter_for(prompt.role), pieces)) not in self._answers:
                self._answers.keep(asked, self._head_logit(prompt.role, pieces, expected).tolist())
            logit, calibration = torch.tensor(self._answers[asked], dtype=torch.float64), self.manifest.calibration
            return float((logit * calibration.scale + calibration.bias).sigmoid())

    def forget(self) -> None:
        """Empty the caches of pictures, prefixes and answers. No answer changes."""
        with self._lock:
            self._expected = None
            self._answers.clear()
            self._prefixes.clear()
            self._parts.vision.forget()

    def _head_logit(
        self, role: ModelRole, pieces: list[Piece], expected: tuple[Prompt, Sequence[str]] | None
    ) -> torch.Tensor:
        """The same pass ranks the expected choices, unless they need another adapter or have been ranked."""
        (tree, last), adapter = self._tree(pieces), self._adapter_for(role)
        if expected and self._adapter_for(expected[0].role) == adapter:
            ahead, choices = self._parts.chat.prompt(expected[0]), expected[1]
            if (asked := question(adapter, ahead, choices)) not in self._answers:
                likelihoods, logit = self._read(role, tree, last, self._add_choices(tree, tree.add(ahead), choices))
                self._answers.keep(asked, self._finite(likelihoods).softmax(0).tolist())
                return self._finite(logit)
        return self._finite(self._read(role, tree, last, [])[1])

    def _own_answer(self, prompt: Prompt) -> float:
        """The odds of yes against no as the first token. A model that would begin otherwise writes it all out."""
        with self._call(prompt.role):
            tree, last = self._tree(self._parts.chat.prompt(prompt))
            with self._behind_prefix(prompt.role, tree, last) as (known, cache):
                logits = self._finite(
                    self._network.vocabulary(self._network.states(self._packed(tree, known), cache)[-1])
                )
        yes_no = logits[list(self._network.yes_no)]
        chances = logits.softmax(0)
        if chances.max() > max(_ANOTHER_START, 10 * float(chances[list(self._network.yes_no)].sum())):
            reply = self.write(prompt, REASONING_TOKENS)
            if verdict := read_verdict(reply.text, reply.truncated):
                return verdict.chance
            # An adapter is not trained on the question about risk, and may answer it with an action.
            if prompt.wants != "risk":
                raise ModelError(f"{self.name} answered neither yes nor no. Give the judger another model.")
        return float((yes_no[0] - yes_no[1]).sigmoid())

    def _load_adapters(self, files: ModelFiles) -> Any:
        """Merge an adapter that all roles share. Otherwise return the peft model that switches between them."""
        adapters = self.manifest.adapters
        if files.trained is None or not adapters:
            return None
        model = self._parts.model
        for name in sorted(set(adapters.values())):
            model = backbone.attach_adapter(model, files.trained / name, _peft_name(name))
        if self.manifest.head and is_trained_folder(files.trained):
            backbone.load_head(self._parts.network, files.trained / self.manifest.head)
        if self.manifest.shared is None:
            return model
        model.merge_and_unload()
        if critic := self.manifest.critic:
            backbone.attach_adapter(self._parts.model, files.trained / critic, _peft_name(critic))
            self._parts.act_as_critic()
        return None

    def _adapter_for(self, role: ModelRole) -> str | None:
        return self.manifest.adapters.get(role)

    @contextmanager
    def _call(self, role: ModelRole) -> Iterator[None]:
        with self._lock:
            started = time.perf_counter()
            adapter, peft = self._adapter_for(role), self._switchable
            if peft is not None and adapter is not None:
                peft.set_adapter(_peft_name(adapter))
            plain = peft.disable_adapter() if peft is not None and adapter is None else nullcontext()
            try:
                with plain, torch.no_grad(), _device_failures():
                    yield
            finally:
                self.usage += Usage(calls=1, seconds=time.perf_counter() - started)

    def _tree(self, prompt: list[Piece]) -> tuple[TokenTree, int]:
        tree = TokenTree(self._network.grid_positions)
        last = tree.add(prompt)
        if len(tree) > (limit := self._network.text.config.max_position_embeddings):
            raise ModelError(f"The prompt has {len(tree):,} tokens and {self.name} reads {limit:,}. Shorten the task.")
        return tree, last

    def _packed(self, tree: TokenTree, known: int) -> Packed:
        return tree.pack(known).encoded(self._parts.vision)

    def _add_choices(self, tree: TokenTree, node: int, choices: Sequence[str]) -> list[Reads]:
        return [tree.add_reply(node, tokens) for tokens in self._parts.chat.choices(choices, self.manifest.choice_tail)]

    def _read(self, role: ModelRole, tree: TokenTree, last: int, replies: list[Reads]) -> tuple[Any, Any]:
        """One pass: the likelihood of each reply, and the reward head's logit at the prompt's end."""
        with self._behind_prefix(role, tree, last) as (known, cache):
            reads = [[(node - known, token) for node, token in reply] for reply in replies]
            likelihoods, logit = self._network(self._packed(tree, known), reads, [last - known], cache)
        return likelihoods, logit

    @contextmanager
    def _behind_prefix(self, role: ModelRole, tree: TokenTree, last: int) -> Iterator[tuple[int, Any]]:
        """How many of the prompt's tokens are known, and their cache. The last is always run, as its state is read."""
        known, cache = self._prefixes.find(self._adapter_for(role), tree.keys[:last])
        yield known, cache
        self._prefixes.keep(self._adapter_for(role), tree.keys[: last + 1], cache)
        self.usage += Usage(prompt_tokens=len(tree) - known)

    def _finite(self, values: torch.Tensor) -> torch.Tensor:
        if not values.isfinite().all():
            raise ModelError(f"{self.name} gave scores that are not numbers. Download or train it again.")
        return values.cpu().double()


def _peft_name(folder: str) -> str:
    """peft makes a module of an adapter's name, so it may hold no dot."""
    return "in_" + folder.replace(".", "_")


@contextmanager
def _device_failures() -> Iterator[None]:
    try:
        yield
    except (torch.OutOfMemoryError, MemoryError) as error:
        raise ModelError("The model ran out of memory. Use a smaller one, or serve it and pass --base-url.") from error
