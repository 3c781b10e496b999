import pytest

from metis_review.work.actions import owe
from metis_review.work.models import OwedWork
from metis_review.work.performing import perform, taking_along

PROJECT, SPOILT = -1, 13


@pytest.fixture
def done(db):
    return []


def perform_first(done):
    def handle(project_id, numbers):
        with taking_along("numbers", numbers, most=3) as together:
            if SPOILT in together:
                raise ValueError
            done.append(together)

    perform(owed().first().pk, {"count": handle})


def owed():
    return OwedWork.objects.filter(project_id=PROJECT).order_by("pk")


def test_like_work_of_the_same_project_is_done_together_up_to_a_limit(done):
    for numbers in ([1], [1, 2], [3, 4], [5]):
        owe(PROJECT, "count", numbers=numbers)
    owe(PROJECT, "count", background=True, numbers=[1])
    owe(PROJECT, "other", numbers=[2])
    owe(PROJECT - 1, "count", numbers=[1])

    perform_first(done)

    assert done == [{1, 2, 5}]
    assert [each.ids["numbers"] for each in owed()] == [[3, 4], [1], [2]]
    assert OwedWork.objects.filter(project_id=PROJECT - 1).exists()


def test_work_that_fails_loses_none_that_it_took_along_and_is_tried_again_alone(done):
    for number in (1, SPOILT):
        owe(PROJECT, "count", numbers=[number])

    perform_first(done)
    assert (done, owed().count()) == ([], 2)
    owed().update(due_at=owed().last().due_at)
    perform_first(done)

    assert done == [{1}]
    assert [each.ids["numbers"] for each in owed()] == [[SPOILT]]
