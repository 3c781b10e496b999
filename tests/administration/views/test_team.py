from django.utils import timezone

from metis_review.reviews.models import Lane, Question
from tests.reports.reading import text_of_page


def figures(firm):
    return firm.client("admin").get(firm.url("team")).context["figures"].value


def test_agreement_counts_blind_answers_and_shows_no_number_without_a_shared_question(firm):
    firm.ask("a", "b")
    firm.answer("paralegal", "supported", key="a")
    firm.answer("paralegal-2", "supported", key="b")
    assert figures(firm).by_tag == []

    firm.set_policy(second_opinion_share=1)
    firm.ask("c", "d")
    for key, second in (("c", "supported"), ("d", "contradicted")):
        firm.answer("paralegal", "supported", key=key)
        firm.answer("paralegal-2", second, key=key)

    assert str(figures(firm).by_tag[0].figures.raw) == "1 of 2"
    assert [row.name for row in figures(firm).by_roles] == ["paralegal and paralegal"]


def test_a_change_towards_a_machine_that_proves_wrong_is_counted(firm):
    firm.ask("a", label="supported")
    firm.answer("paralegal", "contradicted", then="supported", active_seconds=120)
    firm.answer("paralegal-2", "contradicted", active_seconds=60)
    firm.answer("attorney", "contradicted", lane=Lane.ADJUDICATION, active_seconds=60)

    shown = figures(firm)

    swayed = next(each for each in shown.reviewers if each.name == firm.username("paralegal"))
    assert (swayed.changes, swayed.towards_machine, swayed.towards_wrong_machine) == (1, 1, 1)
    assert shown.cost.defects == 1
    assert shown.cost.minutes_per_defect == shown.cost.minutes >= 4


def test_what_is_closed_to_an_admin_who_judges_stays_out_of_the_workers_count(firm, monkeypatch):
    monkeypatch.setattr("metis_review.reports.figures.MOST_ROWS_AT_ONCE", 0)
    firm.member("admin-2", "attorney")
    firm.set_policy(second_opinion_share=1)
    firm.ask("a")
    firm.answer("paralegal", "supported")
    firm.answer("paralegal-2", "contradicted")
    readers = [firm.client(name) for name in ("admin", "admin-2")]

    for reader in readers:
        assert "The worker is counting" in reader.get(firm.url("team")).text
    firm.work()

    pages = [reader.get(firm.url("team")).text for reader in readers]
    assert ["No shared questions" in page for page in pages] == [False, True]


def test_overdue_questions_are_counted_by_what_they_wait_for(firm):
    firm.ask("a", "b", "c")
    late = [firm.question(key).pk for key in "ab"]
    Question.objects.filter(pk__in=late).update(due_at=timezone.now())

    page = text_of_page(firm.client("admin").get(firm.url("team")))

    assert "2 questions waiting for someone to answer a question" in page
