import os
from pathlib import Path

import pytest
from hypothesis import settings

# adbutils starts a default adb server when it cannot reach one. No test may cause that.
os.environ["ADBUTILS_ADB_PATH"] = "/bin/false"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "real").is_dir():
        pytest.skip("the recordings of real apps are not beside the checkout")
    return folder


@pytest.fixture(scope="session")
def real(shared):
    return shared / "real"
