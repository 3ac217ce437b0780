"""Scoring another system's output from a JSON Lines file."""

import hashlib
import json
from pathlib import Path

from backtrack_agent.datasets.episodes import AitwAction, Episode, Step
from backtrack_agent.datasets.files import id_text, json_records
from backtrack_agent.datasets.problems import Problems
from backtrack_agent.datasets.readers.aitw import subset_named
from backtrack_agent.errors import InputError
from backtrack_agent.evaluate.offline import walks
from backtrack_agent.evaluate.offline.benchmarks import Benchmark, Prediction
from backtrack_agent.evaluate.offline.results import Absence, EpisodeResult, absent, blank_result, marked


class Predictions:
    """Lines are kept as text until their step comes, which takes a third of the memory of parsing them."""

    def __init__(self, path: Path, benchmark: Benchmark) -> None:
        self._benchmark = benchmark
        self.missing, self.unreadable, self.duplicates = Problems(), Problems(), Problems()
        self._lines: dict[tuple[str, str], dict[str, str]] = {}
        self._used: dict[tuple[str, str], tuple[str, ...]] = {}
        digest = hashlib.sha256()
        for place, line in json_records(path):
            digest.update(line.encode("utf-8", "replace"))
            with self.unreadable.skipping(place):
                self._add(place, line)
        self.digest = digest.hexdigest()
        if not self._lines:
            why = f" ({self.unreadable.named[0]})" if self.unreadable.named else ""
            raise InputError(
                f"{path} holds no predictions{why}. Write one JSON object a line, with episode_id and step_id."
            )

    def _add(self, place: str, line: str) -> None:
        record = json.loads(line)
        episode, step, subset = id_text(record["episode_id"]), _step_id(record["step_id"]), record.get("subset") or ""
        steps = self._lines.setdefault((subset_named(subset) or subset, episode), {})
        if step in steps:
            self.duplicates.add(place, f"episode {episode}, step {step}")
        else:
            steps[step] = line

    def score(self, episode: Episode) -> EpisodeResult:
        key = (episode.subset, episode.id) if (episode.subset, episode.id) in self._lines else ("", episode.id)
        lines = self._lines.get(key, {})
        self._used[key] = (*self._used.get(key, ()), *(step.id for step in episode.steps))
        found = [self._read(episode, step, lines.get(step.id)) for step in episode.steps]
        steps = tuple(
            absent(self._benchmark, step, prediction)
            if isinstance(prediction, str)
            else marked(self._benchmark, step, prediction)
            for step, prediction in zip(episode.steps, found, strict=True)
        )
        result = blank_result(episode).model_copy(update={"steps": steps})
        actions = [None if isinstance(prediction, str | AitwAction) else prediction for prediction in found]
        return walks.with_walk(result, episode, lambda: walks.follow(episode, actions))

    def _read(self, episode: Episode, step: Step, line: str | None) -> Prediction | Absence:
        where = f"episode {episode.id}, step {step.id}"
        if line is None:
            self.missing.add(where, "no prediction")
            return "missing"
        with self.unreadable.skipping(where):
            return self._benchmark.parse(json.loads(line))
        return "unreadable"

    def unknown(self, all_episodes_were_read: bool) -> Problems:
        """The lines that no step asked for."""
        unknown = Problems()
        for key, lines in self._lines.items():
            if all_episodes_were_read or key in self._used:
                for step in (step for step in lines if step not in self._used.get(key, ())):
                    unknown.add(f"episode {key[1]}, step {step}", "not in the data")
        return unknown


def _step_id(value: object) -> str:
    text = id_text(value)
    return str(int(text)) if text.isdecimal() else text
