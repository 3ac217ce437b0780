import pytest

from backtrack_agent.maps.exploring import explore
from backtrack_agent.maps.store import read_map
from tests.maps.sketch import Sketch


@pytest.fixture(scope="package")
def explored(tmp_path_factory):
    """The sketch after it was explored to the end, the map's folder, and the result."""
    device, folder = Sketch(), tmp_path_factory.mktemp("maps") / "my map"
    return device, folder, explore([device], "sketch", folder)


@pytest.fixture
def app_map(explored):
    return read_map(explored[1]).app_map
