import pytest
from live_server import server_thread


@pytest.fixture(scope="session")
def server():
    with server_thread() as running:
        yield running
