import pytest
import yaml

from backtrack_agent.datasets.goals.deriving import GoalOptions, derive_goals
from backtrack_agent.datasets.goals.goal_file import write_goals
from backtrack_agent.datasets.goals.targets import mapped_apps
from backtrack_agent.maps.exploring import explore
from backtrack_agent.session.config import SessionConfig
from tests.maps.sketch import Sketch


def sketch():
    """Two switches share a name, and a third lies behind a link that has to be scrolled to."""
    device = Sketch()
    device.screens |= {
        "Ringtones": ([], ["Vibrate?"]),
        "Fonts": (["字体 😀", "Spacing"], ["Bold text?"]),
        "About": (["Licences", "Version"], ["Send reports?", "Beta {x}?"]),
    }
    return device


@pytest.fixture(scope="session")
def sketch_map(tmp_path_factory):
    """Explored once, for all the tests."""
    folder = tmp_path_factory.mktemp("goals") / "my maps" / "sketch"
    explore([sketch()], "sketch", folder, config=SessionConfig(screenshots=False), max_actions=400)
    return folder


@pytest.fixture
def goals_file(sketch_map, tmp_path):
    """Writes the derived goals, or else the entries that are given."""

    def write(*entries, **options):
        path = tmp_path / "my goals.yaml"
        if entries:
            listed = [{"app": "com.example.app", "split": "test", **entry} for entry in entries]
            content = {"version": 1, "maps": str(sketch_map), "goals": listed}
            path.write_text(yaml.safe_dump(content), encoding="utf-8")
        else:
            derived = derive_goals(mapped_apps(sketch_map).values(), GoalOptions(**{"min_steps": 2, **options}))
            write_goals(path, sketch_map, derived.entries, "rules")
        return path

    return write
