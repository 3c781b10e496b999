import pytest

from tests.stand_in import KEY_VARIABLE, StandIn


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, "a key")
    with StandIn() as stand_in:
        yield stand_in
