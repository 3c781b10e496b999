import pytest
from django.utils import timezone

from metis_review.accounts.models import Reading
from metis_review.database.custody import custody
from metis_review.database.prepared import Change, insert, prepared, prepared_change
from metis_review.records.access import visible
from metis_review.records.models import Partition, Record
from metis_review.reviews.access import access_question
from metis_review.reviews.models import Question, Slot
from metis_review.rules.authority import Action

AWKWARD = "50% o'clock %s %(x)s \\ ; --"


@prepared
def records(actor, title, *, keys):
    rows = Record.objects.filter(key__one_of=keys, title=title)
    return visible(actor, rows).select_related("matter").order_by("key")


def test_it_gives_the_rows_that_the_orm_gives_whatever_the_text(firm):
    firm.add_records(*({"id": key, "text": key, "title": AWKWARD, "n": [1]} for key in ("a", "b'")))

    for keys in (["a"], ["a", "b'"], []):
        found = records(firm.operator, AWKWARD, keys=keys)
        assert [(r.key, r.matter.key, r.metadata) for r in found] == [
            (key, key, {"n": [1]}) for key in keys
        ]


def test_a_plan_made_in_custody_shows_nothing_sealed_afterwards(firm):
    firm.add_records("a", partition=Partition.SEALED)

    with custody():
        assert all(records(firm.operator, "", keys=["a"]) for _ in range(10))

    assert records(firm.operator, "", keys=["a"]) == []


def test_a_new_matrix_or_another_person_never_reuses_a_compiled_query(firm):
    question = firm.ask("a")
    assert access_question(firm.actor("paralegal"), question.pk) == question
    before = firm.actor("paralegal")
    assert before == firm.actor("paralegal") != firm.actor("paralegal-2")

    firm.set_grants(keep=lambda grant: grant.action != Action.VERIFY)

    assert firm.actor("paralegal") != before
    assert firm.offered("paralegal") == []


def test_a_change_touches_only_its_rows_and_counts_them(firm):
    first = firm.ask("a", "b")

    @prepared_change
    def rerank(*, question, rank):
        return Change(Slot.objects.filter(question_id=question.pk), {"rank": rank})

    assert rerank(question=first, rank=-5) == 1
    assert [slot.question for slot in Slot.objects.filter(rank=-5)] == [first]


def test_several_changes_are_one_statement(firm, django_assert_num_queries):
    first = firm.ask("a", "b")

    @prepared_change
    def close(*, pk):
        note = Change(Question.objects.filter(pk=pk), {"note": AWKWARD})
        return [Change(Slot.objects.filter(question_id=pk)), note]

    with django_assert_num_queries(1):
        assert close(pk=first.pk) == 1
    assert Question.objects.get(note=AWKWARD) == first
    assert first.pk not in Slot.objects.values_list("question", flat=True)
    assert Slot.objects.filter(project=firm.project).count() == 1


def test_rows_inserted_together_each_learn_their_own_id(firm):
    who = {"project_id": firm.project.pk, "by_token": False}
    rows = [Reading(**who, how=str(n), record_ids=[n]) for n in range(25)]
    insert(*rows)
    stored = Reading.objects.filter(project_id=firm.project.pk).values_list("pk", "how")
    assert dict(stored) == {row.pk: row.how for row in rows}


def test_a_time_is_read_as_the_orm_reads_it(firm):
    firm.add_records("a")
    (read,), expected = records(firm.operator, "", keys=["a"]), firm.record("a")
    assert read.created_at.isoformat() == expected.created_at.isoformat()


def test_a_time_cannot_be_compiled_into_a_query(db):
    @prepared
    def lapsed():
        return Slot.objects.filter(lease_until__lt=timezone.now())

    with pytest.raises(TypeError, match="Pass it by keyword"):
        lapsed()
