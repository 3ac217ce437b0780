import pytest

from backtrack_agent import connect
from tests.devices.browser.serving import need_chromium, served


@pytest.fixture(scope="package")
def site():
    need_chromium()
    with served() as server:
        yield server


@pytest.fixture(scope="package")
def web_device(site):
    with connect(f"web:{site.url}/links.html") as device:
        yield device


@pytest.fixture
def visit(site, web_device):
    """One browser serves many tests, since starting it takes a second."""

    def visit(name):
        web_device.tab.visit(f"{site.url}/{name}")
        web_device.start_afresh()
        return web_device

    return visit
