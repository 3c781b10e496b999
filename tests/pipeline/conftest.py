import pytest

from pipeline.environment import Environment
from tests.stand_in import KEY_VARIABLE, StandIn


@pytest.fixture
def environment(tmp_path):
    return Environment(models=tmp_path)


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, "stand-in key")
    with StandIn() as running:
        yield running
