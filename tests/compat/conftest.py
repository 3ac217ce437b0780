import tarfile

import pytest

from tests.compat.probes import ARCHIVE


@pytest.fixture
def stored(tmp_path):
    """A copy of the runs, data set, evaluations, configs and task file that 0.1.0 wrote or shipped."""
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path
