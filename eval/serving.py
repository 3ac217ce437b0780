"""From training to serving with SmolVLM: train, export, serve on loopback, and compare the judger's verdicts.

    python -m eval.serving --work DIR [--out FILE]

Run it again with the same --work to resume. It exits with 1 if under 95% of the verdicts agree.
"""

import json
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer

from backtrack_agent.agent.judger import ModelJudger
from backtrack_agent.agent.roles import Judgment
from backtrack_agent.cli.export import export
from backtrack_agent.cli.output import print_json, progress
from backtrack_agent.datasets.build.builder import build
from backtrack_agent.datasets.build.corpus import Corpus
from backtrack_agent.datasets.build.records import BuildSettings
from backtrack_agent.datasets.build.rows import attempt_of, situation_of
from backtrack_agent.evaluate.provenance import environment
from backtrack_agent.evaluate.statistics import auroc
from backtrack_agent.models.loading import load_model
from backtrack_agent.models.local.files import SHIPPED
from backtrack_agent.models.protocol import Model
from backtrack_agent.train.config import load_recipe
from backtrack_agent.train.stages import train_part
from eval.plain_server import serving

LEAST_AGREEMENT = 0.95


def main(
    work: Annotated[Path, typer.Option(help="For the data set, the trained folder and the export.")],
    cases: Annotated[int, typer.Option(min=1, help="The first so many judgments of the test split.")] = 100,
    out: Annotated[Path | None, typer.Option(help="Also write the figures to this file.")] = None,
) -> None:
    data, trained, exported = work / "data", work / "trained", work / "exported"
    build(BuildSettings(source="virtual", episodes=8, held_out_episodes=5, test_episodes=10, picture_side=256), data)
    train_part("all", load_recipe("serving-demo", data=data, out=trained, model=str(SHIPPED)), progress)
    if not exported.exists():
        export(trained, exported)
    corpus = Corpus(data, "test")
    judged = (row for step in corpus.steps for row in corpus.rows_of(step).judgments if not row.objection)
    rows = list(islice(judged, cases))

    def verdicts(model: Model) -> list[Judgment]:
        progress(f"{model.name} judges {len(rows)} cases")
        judger = ModelJudger(model)
        return [judger.judge(situation_of(row, corpus.pages), attempt_of(row, corpus.pages)) for row in rows]

    def quality(judgments: list[Judgment]) -> dict[str, float | None]:
        labelled = list(zip(judgments, rows, strict=True))
        return {
            "accepted": sum(judgment.accepted for judgment in judgments),
            "right": sum(judgment.accepted == row.helped for judgment, row in labelled),
            "auroc": auroc([(judgment.score, row.helped) for judgment, row in labelled]),
        }

    local = verdicts(model := load_model(trained))
    with serving(exported) as (url, words):
        served = verdicts(load_model(exported, base_url=url))
    by_word = [Judgment(float(word == "Yes"), word == "Yes") for word in words]
    gaps = [abs(one.score - other.score) for one, other in zip(local, served, strict=True)]
    same, same_by_word = (
        sum(one.accepted == other.accepted for one, other in zip(local, others, strict=True))
        for others in (served, by_word)
    )
    figures = {
        "cases": len(rows),
        "threshold": model.threshold,
        "in_process": quality(local),
        "served": {"same_verdict": same, "mean_gap": fmean(gaps), "largest_gap": max(gaps), **quality(served)},
        "served_word_only": {"same_verdict": same_by_word, **quality(by_word)},
        **environment(),
    }
    print_json(figures)
    if out:
        out.write_text(json.dumps(figures, indent=2) + "\n", encoding="utf-8")
    raise typer.Exit(same < LEAST_AGREEMENT * len(rows))


if __name__ == "__main__":
    typer.run(main)
