"""Laying examples out as the input of one pass. This needs no weights, so other processes can do it ahead."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from random import Random

from backtrack_agent.models.local.backbone import Backbone
from backtrack_agent.models.local.network import Reads
from backtrack_agent.models.local.packing import Packed, TokenTree
from backtrack_agent.models.protocol import Prompt
from backtrack_agent.train.config import Recipe
from backtrack_agent.train.examples import Example, RewardExample, VerdictExample, WritingExample

PackExamples = tuple[Sequence[Example], Random | None]
"""With a `Random`, wrong candidates are subsampled."""


@dataclass(frozen=True)
class Layout:
    packed: Packed
    examples: list[Example]
    """Without their prompts, which are in `packed`."""
    replies: list[Reads]
    places: list[dict[int, int]]
    """For each example, from the place of a scored text among its own to its place in `replies`."""
    verdicts: list[int]
    """The row that each `VerdictExample` is read at."""


def lay_out(packs: Iterable[PackExamples], parts: Backbone, recipe: Recipe) -> Layout:
    tree = TokenTree(parts.network.grid_positions)
    examples: list[Example] = []
    replies: list[Reads] = []
    places: list[dict[int, int]] = []
    verdicts: list[int] = []
    for example, random in ((example, random) for pack, random in packs for example in pack):
        node = tree.add(parts.chat.prompt(example.prompt))
        tokens = _replies_of(example, parts, recipe, random)
        places.append({index: len(replies) + at for at, index in enumerate(tokens)})
        replies += [tree.add_reply(node, reply) for reply in tokens.values()]
        examples.append(replace(example, prompt=Prompt(example.prompt.role, ("",))))
        if isinstance(example, VerdictExample):
            verdicts.append(node)
    if not replies:
        # Every process must reach every weight in every pass, or the others would wait for its gradient.
        replies.append(tree.add_reply(tree.add([parts.chat.end]), [parts.chat.end]))
    return Layout(tree.pack(), examples, replies, places, verdicts)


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
