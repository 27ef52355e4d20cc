import pytest
from stand_in_server import StandIn


@pytest.fixture
def server():
    stand_in = StandIn()
    yield stand_in
    stand_in.stop()
