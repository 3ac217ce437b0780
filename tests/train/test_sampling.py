import json
import shutil

import pytest

from backtrack_agent.datasets.build.corpus import Corpus
from backtrack_agent.datasets.build.records import rows_file
from backtrack_agent.train.examples import only_finishes_judged
from backtrack_agent.train.stages import train_part


def steps(corpus):
    return {step for pack in corpus.packs(2, "") for step in pack}


@pytest.mark.parametrize("mark", ["after_mistake", "easy"])
def test_only_marked_steps_are_thinned_out(data, tmp_path, mark):
    path = rows_file(shutil.copytree(data, tmp_path / "data"), "generator", "train")
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    path.write_text("".join(json.dumps(row | {mark: bool(row["history"])}) + "\n" for row in rows), encoding="utf-8")
    none, half, every = (steps(Corpus(tmp_path / "data", "train", **{f"{mark}_share": share})) for share in (0, 0.5, 1))
    assert none == {row["step"] for row in rows if not row["history"]}
    assert none < half < every


def test_a_step_that_is_not_judged_keeps_its_finishes(data):
    corpus = Corpus(data, "train")
    cases = [corpus.rows_of(step) for step in sorted(steps(corpus))]
    kept = [row for case in cases for row in only_finishes_judged(case).judgments]
    assert kept
    assert kept == [row for case in cases for row in case.judgments if "finish" in row.action]


def test_judging_fewer_steps_costs_fewer_tokens(recipe):
    (every,), (few,) = (train_part("judger", recipe(out=f"out-{share}", judgment_share=share)) for share in (1, 0.01))
    assert few.tokens < every.tokens
