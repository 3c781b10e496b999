import pytest
from django.utils import timezone

from metis_review.records.models import Wall
from metis_review.reports import figures
from metis_review.reports.holds import holds
from metis_review.reviews import stranded
from metis_review.reviews.models import Question
from metis_review.rules.authority import Action, Grant, Role
from metis_review.rules.settlement import Response
from tests.firm import FIELD


@pytest.fixture
def large(monkeypatch):
    """The worker counts, and a queue's head is its first question."""
    monkeypatch.setattr(figures, "MOST_ROWS_AT_ONCE", 0)
    monkeypatch.setattr(stranded, "MOST_EXAMINED", 1)


def said(firm, name="developer"):
    return [hold.what for hold in holds(firm.actor(name))]


def screen(firm, name, key):
    return Wall.objects.create(member=firm.member(name), matter=firm.record(key).matter)


def test_holds_leave_out_the_readers_walled_matters(firm):
    firm.ask("a", "b")
    firm.answer("paralegal", Response.AMBIGUOUS, key="a")
    Question.objects.filter(project=firm.project).update(due_at=timezone.now())
    screen(firm, "developer", "a")

    assert len(said(firm, "developer-2")) == 3
    assert "The due date has passed on 2 questions." in said(firm, "developer-2")
    assert said(firm) == ["The due date has passed on 1 question."]


def test_a_question_that_nobody_may_answer_is_found_far_down_its_queue(firm, large):
    firm.member("paralegal")
    narrow = Grant(action=Action.VERIFY, role=Role.PARALEGAL, fields=(FIELD,))
    firm.set_grants(keep=lambda grant: grant.action != Action.VERIFY, add=[narrow])
    firm.ask("a")
    firm.ask("b", "c", field="written")

    assert said(firm) == []
    firm.work()
    assert said(firm) == [
        "Nobody may answer a question: 2 questions on “Form”, of medium severity."
    ]

    firm.set_grants(add=[Grant(action=Action.VERIFY, role=Role.PARALEGAL)])
    assert said(firm) == []


def test_lifting_a_wall_lifts_its_hold_without_waiting_for_the_worker(firm, large):
    firm.ask("a", "b")
    wall = screen(firm, "paralegal", "b")
    said(firm)
    firm.work()
    assert len(said(firm)) == 1

    wall.delete()
    assert said(firm) == []


def test_a_hold_at_the_head_of_a_queue_does_not_wait_for_the_worker(firm, large):
    firm.ask("a")

    assert "Nobody may answer a question: 1 question" in said(firm)[0]
