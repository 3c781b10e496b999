from copy import copy, deepcopy

import pytest

from tests.safeguards.routes import Scene, undone


@pytest.fixture(scope="module")
def _scene(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), undone():
        yield Scene()


@pytest.fixture
def scene(_scene):
    """It is built once for a module, and what each test does to it is undone."""
    scene = copy(_scene)
    scene.firm = deepcopy(_scene.firm)  # it remembers who has joined
    with undone():
        yield scene
