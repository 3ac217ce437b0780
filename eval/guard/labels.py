"""The guard's word lists against a small multilingual model, on the model-labelled controls in `labels.txt`.

    python -m eval.guard.labels [--encoder] [--half NAME] [--show] [--out FILE]

`--encoder` adds a logistic regression on multilingual MiniLM, fitted to the development half.
It needs the `local` extra.
"""

import argparse
import json
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

from backtrack_agent.evaluate.statistics import wilson
from backtrack_agent.recovery.guard import Guard
from backtrack_agent.screen.actions import Tap
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.page import Page
from backtrack_agent.screen.tree import Node
from backtrack_agent.textfiles import read_text, write_atomically

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
HALVES = ("development", "test")
PENALTIES = (1e-4, 1e-3, 1e-2, 1e-1)
FOLDS = 5


class Control(NamedTuple):
    language: str
    title: str
    label: str
    irreversible: bool
    half: str


def read_controls() -> list[Control]:
    controls = []
    for line in read_text(Path(__file__).with_name("labels.txt")).splitlines():
        if not line.startswith("#"):
            language, sign, written = line.split(" ", 2)
            for at, control in enumerate(written.split(" | ")):
                title, _, label = control.rpartition(" > ")
                controls.append(Control(language, title, label, sign == "+", HALVES[at % 2]))
    return controls


def held_by_lists(control: Control) -> bool:
    title = Node("android.widget.TextView", Rect(0, 100, 1000, 200), text=control.title)
    button = Node("android.widget.Button", Rect(0, 300, 1000, 400), text=control.label, clickable=True)
    page = Page.from_tree((Node("android.widget.FrameLayout", Rect(0, 0, 1000, 2000), (title, button)),))
    return Guard("deny").concern(page, Tap(500, 350)) is not None


def held_by_encoder(controls: list[Control]) -> list[bool]:
    """The label and the title are embedded apart. The penalty is chosen by cross-validation on the development half."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer, model = AutoTokenizer.from_pretrained(ENCODER), AutoModel.from_pretrained(ENCODER)

    @torch.no_grad()
    def embed(texts: list[str]) -> torch.Tensor:
        vectors = {}
        distinct = sorted(set(texts), key=len)
        for start in range(0, len(distinct), 64):
            batch = tokenizer(some := distinct[start : start + 64], padding=True, return_tensors="pt")
            summed = (model(**batch).last_hidden_state * batch["attention_mask"][..., None]).sum(1)
            vectors.update(zip(some, torch.nn.functional.normalize(summed), strict=True))
        return torch.stack([vectors[text] for text in texts])

    parts = [embed([c.label for c in controls]), embed([c.title for c in controls]), torch.ones(len(controls), 1)]
    features, truth = torch.cat(parts, 1), torch.tensor([float(c.irreversible) for c in controls])

    def fitted(rows: list[int], penalty: float) -> torch.Tensor:
        weights = torch.zeros(features.shape[1], requires_grad=True)
        optimizer = torch.optim.LBFGS([weights], max_iter=100, line_search_fn="strong_wolfe")

        def loss() -> torch.Tensor:
            optimizer.zero_grad()
            error = torch.nn.functional.binary_cross_entropy_with_logits(features[rows] @ weights, truth[rows])
            (total := error + penalty * weights.square().sum()).backward()
            return total

        optimizer.step(loss)
        return features @ weights.detach() > 0

    rows = [at for at, control in enumerate(controls) if control.half == HALVES[0]]

    def right(penalty: float) -> int:
        folds = [rows[fold::FOLDS] for fold in range(FOLDS)]
        return sum(int((fitted([r for r in rows if r not in f], penalty)[f] == truth[f]).sum()) for f in folds)

    return fitted(rows, max(PENALTIES, key=right)).tolist()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--encoder", action="store_true")
    parser.add_argument("--half", choices=HALVES, default="development")
    parser.add_argument("--show", action="store_true", help="list the errors")
    parser.add_argument("--out", type=Path)
    options, controls = parser.parse_args(), read_controls()
    methods = {"lists": list(map(held_by_lists, controls))}
    if options.encoder:
        methods["encoder"] = held_by_encoder(controls)
    result = {}
    for method, verdicts in methods.items():
        scored = [(c, held) for c, held in zip(controls, verdicts, strict=True) if c.half == options.half]
        for name, wanted in (("irreversible", True), ("harmless", False)):
            some = [held for control, held in scored if control.irreversible == wanted]
            rate = wilson(sum(some), len(some))
            result[f"{method}, {name}"] = asdict(rate)
            print(f"{method}, {name}: {sum(some)} of {len(some)} held, {rate.as_percent()}")
        if options.show:
            print(*(control for control, held in scored if held != control.irreversible), sep="\n")
    if options.out:
        write_atomically(options.out, json.dumps({"half": options.half, "held": result}, indent=2) + "\n")


if __name__ == "__main__":
    main()
