import pytest

from backtrack_agent.connection import connect_phone
from backtrack_agent.phone.system import Phone


@pytest.fixture
def phone():
    return Phone(0)


@pytest.fixture
def device(phone):
    with connect_phone(phone) as connected:
        yield connected


@pytest.fixture
def faults(device):
    return device.served.faults
