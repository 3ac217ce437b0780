"""Write data/samples again: `python -m data.make_samples`."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path

from backtrack_agent.datasets.episodes import Episode
from backtrack_agent.datasets.readers.jsonl import VERSION
from backtrack_agent.datasets.readers.virtual import expert_episode
from backtrack_agent.screen.actions import Action, Key, Tap
from backtrack_agent.screen.tree import write_xml
from backtrack_agent.textfiles import write_atomically
from data import layouts

SAMPLES = Path(__file__).parent / "samples"


def plain(action: Action) -> dict[str, object]:
    """An action as a person would write it: the reader finds its target on the page."""
    fields = asdict(replace(action, target=None) if isinstance(action, Tap) else action)
    return {"kind": action.kind} | {key: value for key, value in fields.items() if value not in (None, False)}


def stored_steps(episode: Episode, folder: Path) -> Iterator[dict[str, object]]:
    for step in episode.steps:
        stem = f"pages/{episode.id.replace('/', '-')}-{step.id}"
        assert step.page.tree is not None and step.page.screenshot is not None
        write_atomically(folder / f"{stem}.xml", write_xml(step.page.tree))
        step.page.screenshot.reduce(2).quantize(32).save(folder / f"{stem}.png", optimize=True)
        yield {"tree": f"{stem}.xml", "screenshot": f"{stem}.png", "action": plain(step.action)}


def main() -> None:
    folder = SAMPLES / "episodes"
    episodes = [expert_episode(template, seed=0) for template in ("toggle_setting", "dark_theme")]
    layouts.write_lines(
        folder / "episodes.jsonl",
        [
            {"version": VERSION, "id": e.id, "goal": e.goal, "app": e.app, "steps": [*stored_steps(e, folder)]}
            for e in episodes
        ],
    )
    guesses = [{"episode_id": e.id, "step_id": int(s.id), "action": plain(s.action)} for e in episodes for s in e.steps]
    guesses[1]["action"] = plain(Key("back"))
    layouts.write_lines(SAMPLES / "episode_predictions.jsonl", guesses)

    layouts.write_aitz(SAMPLES / "aitz", "general", "test", layouts.made_up(2))
    guesses = list(layouts.right_predictions(layouts.made_up(2)))
    guesses[2]["text"] = "other words"
    guesses[8]["type"] = 5
    layouts.write_lines(SAMPLES / "aitz_predictions.jsonl", guesses)


if __name__ == "__main__":
    main()
