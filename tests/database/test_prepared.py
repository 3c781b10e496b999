import pytest
from django.utils import timezone

from metis_review.database.custody import custody
from metis_review.database.prepared import Change, prepared, prepared_change
from metis_review.records.access import visible
from metis_review.records.models import Partition, Record
from metis_review.reviews.access import access_question
from metis_review.reviews.models import Slot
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


def test_a_time_cannot_be_compiled_into_a_query(db):
    @prepared
    def lapsed():
        return Slot.objects.filter(lease_until__lt=timezone.now())

    with pytest.raises(TypeError, match="Pass it by keyword"):
        lapsed()
