"""One pass over a pack's examples, and the loss of each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from random import Random

import torch
from torch.nn import functional

from backtrack_agent.models.local.backbone import Backbone
from backtrack_agent.models.local.network import Reads
from backtrack_agent.models.local.packing import Packed, TokenTree
from backtrack_agent.train.config import Recipe
from backtrack_agent.train.examples import Example, RankingExample, RewardExample, VerdictExample, WritingExample

Forward = Callable[[Packed, Sequence[Reads], Sequence[int]], tuple[torch.Tensor, torch.Tensor]]


@dataclass(frozen=True)
class ExampleResult:
    """How the model did on one example. It holds no tensor or picture, so that processes can exchange it."""

    name: str
    loss: float
    right: bool | None = None
    step: str = ""
    ranking: tuple[tuple[str, bool], ...] = ()
    """A `RankingExample`'s texts, best first, each with whether it is right."""
    logit: float = 0.0
    helped: bool = False
    predicted: bool = False
    overlap: int = 0
    dropped: bool = False
    """The model has no way to give the right action, so the example taught nothing."""


@dataclass
class PackLosses:
    supervised: torch.Tensor
    reward: torch.Tensor
    tokens: int
    outcomes: list[ExampleResult] = field(default_factory=list)


def run_pack(
    examples: Sequence[Example], forward: Forward, parts: Backbone, recipe: Recipe, random: Random | None
) -> PackLosses:
    """The summed losses of examples, packed into one sequence. With `random`, wrong candidates are subsampled."""
    tree = TokenTree(parts.network.grid_positions)
    replies: list[Reads] = []
    verdicts: list[int] = []
    places: list[dict[int, int]] = []
    for example in examples:
        node = tree.add(parts.chat.prompt(example.prompt))
        tokens = _replies_of(example, parts, recipe, random)
        places.append({index: len(replies) + at for at, index in enumerate(tokens)})
        replies += [tree.add_reply(node, reply) for reply in tokens.values()]
        if isinstance(example, VerdictExample):
            verdicts.append(node)
    if not replies:
        # Every process must reach every weight in every pass, or the others would wait for its gradient.
        replies.append(tree.add_reply(tree.add([parts.chat.end]), [parts.chat.end]))
    likelihoods, logits = forward(tree.pack(), replies, verdicts)
    zero = 0 * (likelihoods.sum() + logits.sum())
    result = PackLosses(zero, zero, len(tree))
    for example, place in zip(examples, places, strict=True):
        scores = likelihoods[list(place.values())]
        if isinstance(example, RankingExample):
            _choose(result, example, list(place), scores)
        elif isinstance(example, WritingExample):
            loss = -scores[0] / len(replies[place[0]])
            result.supervised = result.supervised + loss
            # A reply with over half of the probability is certainly the one that greedy decoding gives.
            result.outcomes.append(ExampleResult(example.name, loss.item(), scores[0].exp().item() > 0.5))
        elif isinstance(example, RewardExample):
            loss = scores.softmax(0) @ scores.new_tensor([example.costs[index] for index in place])
            result.reward = result.reward + loss
            result.outcomes.append(ExampleResult("reward", loss.item()))
        else:
            # The head gives the verdict. A server shows it only if Yes and No are among the likeliest tokens.
            result.supervised = result.supervised - scores[0]
    _judge(result, [example for example in examples if isinstance(example, VerdictExample)], logits)
    return result


def _replies_of(example: Example, parts: Backbone, recipe: Recipe, random: Random | None) -> dict[int, list[int]]:
    """The tokens of the replies that are scored, by their place among the example's texts."""
    if isinstance(example, VerdictExample):
        return {0: [parts.network.yes_no[0 if example.helped else 1]]}
    if isinstance(example, WritingExample):
        return {0: parts.chat.reply(example.text)}
    if not recipe.ranks:
        return dict(enumerate(map(parts.chat.reply, example.texts)))
    # Where a choice is cut depends on all the others, so it is cut before any is left out.
    tokens = parts.chat.choices(example.texts, recipe.choice_tail)
    if isinstance(example, RewardExample):
        return {index: tokens[index] for index in example.costs}
    wrong = [index for index in range(len(tokens)) if index not in example.right]
    if random and recipe.negatives and len(wrong) > recipe.negatives:
        wrong = random.sample(wrong, recipe.negatives)
    return {index: tokens[index] for index in sorted((*example.right, *wrong))} if example.right else {}


def _choose(result: PackLosses, example: RankingExample, indices: list[int], scores: torch.Tensor) -> None:
    if not example.right:
        result.outcomes.append(ExampleResult(example.name, 0.0, False, example.step, dropped=True))
        return
    is_right = [index in example.right for index in indices]
    loss = scores.logsumexp(0) - scores[torch.tensor(is_right, device=scores.device)].logsumexp(0)
    result.supervised = result.supervised + loss
    ranking = tuple((example.texts[indices[at]], is_right[at]) for at in scores.argsort(descending=True).tolist())
    result.outcomes.append(ExampleResult(example.name, loss.item(), ranking[0][1], example.step, ranking))


def _judge(result: PackLosses, judged: list[VerdictExample], logits: torch.Tensor) -> None:
    """A binary loss for each verdict, and a pairwise one that puts a step's right actions above its wrong ones."""
    for example, logit in zip(judged, logits, strict=True):
        loss = functional.softplus(-logit if example.helped else logit)
        result.supervised = result.supervised + loss
        value = logit.item()
        right = (value > 0) == example.helped
        result.outcomes.append(
            ExampleResult(
                "judger",
                loss.item(),
                right,
                example.step,
                (),
                value,
                example.helped,
                example.predicted,
                example.overlap,
            )
        )
    for step in dict.fromkeys(example.step for example in judged):
        good, bad = (
            [at for at, e in enumerate(judged) if e.step == step and e.helped == is_good] for is_good in (True, False)
        )
        if good and bad:
            result.supervised = result.supervised + functional.softplus(logits[bad][:, None] - logits[good]).mean()
