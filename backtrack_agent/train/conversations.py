"""A built data set as conversations in one dialect, for other trainers. They are the examples that ours is given."""

import hashlib
import json
from collections import Counter
from pathlib import Path
from random import Random

from PIL import Image

from backtrack_agent.datasets.build.corpus import Corpus
from backtrack_agent.datasets.build.records import SPLITS
from backtrack_agent.models.dialects.names import dialect_named
from backtrack_agent.models.local.manifest import ROLES
from backtrack_agent.models.protocol import LAYOUTS_VERSION, Turn
from backtrack_agent.textfiles import write_atomically
from backtrack_agent.train.config import Recipe
from backtrack_agent.train.examples import Example, ExampleMaker, VerdictExample, WritingExample

VERSION = 1
PICTURE = "<image>"


def write_conversations(data: Path, out: Path, dialect: str) -> dict[str, Counter[str]]:
    """Write `SPLIT.jsonl` and `images/`. Returns each split's counts by role, and of what was `dropped`."""
    recipe = Recipe(model="", data=data, out=out, ranks=False, dialect=dialect_named(dialect).name)
    counts: dict[str, Counter[str]] = {}
    (out / "images").mkdir()
    for split in SPLITS:
        corpus, counts[split] = Corpus(data, split), Counter(dict.fromkeys((*ROLES, "dropped"), 0))
        maker = ExampleMaker(recipe, corpus.pages, ROLES, LAYOUTS_VERSION)
        with (out / f"{split}.jsonl").open("w", encoding="utf-8", errors="replace", newline="\n") as file:
            for step in corpus.steps:
                for example in maker.supervised(corpus.rows_of(step), Random(step)):
                    row = _conversation(example, out)
                    counts[split][example.prompt.role if row else "dropped"] += 1
                    if row:
                        file.write(json.dumps({"step": step, **row}, ensure_ascii=False) + "\n")
    card = {"version": VERSION, "dialect": recipe.dialect, "prompt_version": LAYOUTS_VERSION, "conversations": counts}
    write_atomically(out / "conversations.json", json.dumps(card, indent=2) + "\n")
    return counts


def _conversation(example: Example, out: Path) -> dict[str, object] | None:
    """None if there is no reply, or if a text holds what a trainer would take for a picture's place."""
    if not isinstance(example, VerdictExample | WritingExample):
        return None
    reply = example.text if isinstance(example, WritingExample) else "Yes" if example.helped else "No"
    turns = (*example.prompt.turns, Turn("assistant", (reply,)))
    pictures = [part for turn in turns for part in turn.parts if not isinstance(part, str)]
    texts = ["".join(part if isinstance(part, str) else PICTURE for part in turn.parts) for turn in turns]
    if sum(text.count(PICTURE) for text in texts) != len(pictures):
        return None
    messages = [{"role": turn.speaker, "content": text} for turn, text in zip(turns, texts, strict=True)]
    return {"role": example.prompt.role, "messages": messages, "images": [_save(each, out) for each in pictures]}


def _save(picture: Image.Image, out: Path) -> str:
    name = f"images/{hashlib.sha256(picture.tobytes()).hexdigest()[:24]}-{picture.width}.jpg"
    if not (out / name).is_file():
        picture.convert("RGB").save(out / name, quality=92, subsampling=0)
    return name
