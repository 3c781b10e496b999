import pytest

from metis_review.admission import queries
from metis_review.admission.actions import admitting, batching
from metis_review.database.custody import custody
from metis_review.errors import BadInputError
from metis_review.records.actions import tie_matters
from metis_review.records.models import Matter
from metis_review.search.models import RecordEntry
from tests.admitting import commit, develop, form_batch, nominate, register


def tie(firm, *keys):
    tie_matters(firm.actor("custodian"), " and ".join(keys), keys)


def keys_in(batch):
    with custody():
        return sorted(batch.members.values_list("matter__key", flat=True))


def unsealed(firm):
    matters = Matter.objects.filter(project=firm.project, key__startswith="s")
    return sorted(matters.values_list("key", flat=True))


def spend(firm, admission):
    admitting.abandon(firm.actor("custodian"), admission, "The wrong build.")


def test_a_chain_of_tied_matters_counts_once_and_serves_one_batch(firm):
    develop(firm, sealed=4)
    tie(firm, "s0", "s1")
    tie(firm, "s1", "s2")
    assert queries.reserves(firm.operator).unbatched == 2

    with pytest.raises(BadInputError, match="Only 2 sealed matters"):
        form_batch(firm, 3)
    assert keys_in(form_batch(firm, 2))[1] == "s3"
    with pytest.raises(BadInputError, match="Only 0 sealed matters"):
        form_batch(firm, 1)


def test_retiring_a_batch_leaves_no_tied_matter_sealed_and_makes_them_all_searchable(firm):
    develop(firm, sealed=2)
    tie(firm, "s0", "s1")
    register(firm, matters=1)
    spend(firm, admission := commit(firm, matters=1))

    batching.retire(firm.actor("custodian"), admission.batch)
    firm.work()

    assert unsealed(firm) == ["s0", "s1"]
    assert RecordEntry.objects.filter(pk__in=[firm.record(k).pk for k in ("s0", "s1")]).count() == 2


@pytest.mark.parametrize("is_retired", [False, True])
def test_a_batch_that_is_later_tied_to_a_spent_one_can_only_be_retired(firm, is_retired):
    develop(firm, sealed=2)
    register(firm, matters=1)
    spend(firm, first := commit(firm, matters=1))
    second, custodian = form_batch(firm, 1), firm.actor("custodian")
    tie(firm, "s0", "s1")
    if is_retired:
        batching.retire(custodian, first.batch)
    assert unsealed(firm) == keys_in(first.batch) * is_retired

    with pytest.raises(BadInputError, match="was tied"):
        admitting.commit(custodian, second, nominate(firm))

    assert (
        "Retire the batch" in firm.client("custodian").get(firm.url("sealed_batch", second.pk)).text
    )
    assert batching.retire(custodian, second)


def test_batches_are_found_by_number_candidate_and_state(firm):
    develop(firm, sealed=3)
    register(firm, matters=1)
    commit(firm, matters=1)
    form_batch(firm, 1)
    form_batch(firm, 1, was_exposed=True)
    client = firm.client("custodian")

    def found(**query):
        return [each.number for each in client.get(firm.url("custody", **query)).context["page"]]

    assert found() == [3, 2, 1]
    assert [found(q="Batch 2"), found(q="NEW"), found(q="9" * 30)] == [[2], [1], []]
    assert [found(state=state) for state in queries.BATCH_STATES] == [[2], [1], [3], [], []]
