"""One pass over laid out examples, and the loss of each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import groupby

import torch
from torch.nn import functional

from backtrack_agent.models.local.network import Reads
from backtrack_agent.models.local.packing import Packed
from backtrack_agent.models.local.vision import Vision
from backtrack_agent.train.examples import RankingExample, RewardExample, VerdictExample, WritingExample
from backtrack_agent.train.layout import Layout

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
class PassLosses:
    supervised: torch.Tensor
    reward: torch.Tensor
    tokens: int
    outcomes: list[ExampleResult] = field(default_factory=list)


def run_pass(layout: Layout, forward: Forward, vision: Vision) -> PassLosses:
    """The summed losses of the examples."""
    examples, replies = layout.examples, layout.replies
    # What follows is many tiny operations, each of which would wait for a GPU.
    likelihoods, logits = (each.cpu() for each in forward(layout.packed.encoded(vision), replies, layout.verdicts))
    zero = 0 * (likelihoods.sum() + logits.sum())
    result = PassLosses(zero, zero, len(layout.packed.tokens))
    each_scores = likelihoods.split([*map(len, layout.places), len(replies) - sum(map(len, layout.places))])
    for example, place, scores in zip(examples, layout.places, each_scores, strict=False):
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


def _choose(result: PassLosses, example: RankingExample, indices: list[int], scores: torch.Tensor) -> None:
    if not example.right:
        result.outcomes.append(ExampleResult(example.name, 0.0, False, example.step, dropped=True))
        return
    is_right = [index in example.right for index in indices]
    loss = scores.logsumexp(0) - scores[torch.tensor(is_right)].logsumexp(0)
    result.supervised = result.supervised + loss
    ranking = tuple((example.texts[indices[at]], is_right[at]) for at in scores.argsort(descending=True).tolist())
    result.outcomes.append(ExampleResult(example.name, loss.item(), ranking[0][1], example.step, ranking))


def _judge(result: PassLosses, judged: list[VerdictExample], logits: torch.Tensor) -> None:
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
    # A step's verdicts follow one another, and two packs of a pass can hold the same step.
    for _, of_step in groupby(range(len(judged)), key=lambda at: judged[at].step):
        places = list(of_step)
        good, bad = ([at for at in places if judged[at].helped == is_good] for is_good in (True, False))
        if good and bad:
            result.supervised = result.supervised + functional.softplus(logits[bad][:, None] - logits[good]).mean()
