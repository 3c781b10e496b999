import pytest

from metis_review.admission import queries
from metis_review.admission.actions import admitting, batching
from metis_review.database.custody import custody
from metis_review.errors import BadInputError
from metis_review.ledger.verification import verify
from metis_review.records.models import Matter
from metis_review.retention.actions import decide
from metis_review.retention.steps import Kind
from tests.admitting import MATTERS, commit, develop, form_batch, nominate, register


@pytest.fixture(autouse=True)
def planned(firm):
    develop(firm)
    register(firm)


def sealed(firm):
    with custody():
        return list(Matter.objects.filter(project=firm.project, partition="sealed", purged=False))


def test_a_fresh_batch_is_withdrawn_for_a_purge_without_an_attempt_or_a_matter_unsealed(firm):
    batch, custodian, matter = form_batch(firm), firm.actor("custodian"), sealed(firm)[0]
    budget = queries.reserves(custodian).budget.left
    with pytest.raises(BadInputError, match="once the batch is withdrawn"):
        decide(custodian, Kind.PURGE_ORDERED, [matter.pk], "The client asked.")

    page = firm.client("custodian").post(firm.url("withdraw_batch", batch.pk), follow=True)
    decide(custodian, Kind.PURGE_ORDERED, [matter.pk], "The client asked.")
    firm.work()

    assert "still sealed" in page.text
    assert len(sealed(firm)) == MATTERS - 1
    reserves = queries.reserves(custodian)
    assert (reserves.budget.left, reserves.fresh, reserves.unbatched) == (budget, 0, 0)
    with pytest.raises(BadInputError, match="withdrawn"):
        admitting.commit(custodian, batch, nominate(firm))
    batching.retire(custodian, batch)
    assert (sealed(firm), verify(firm.project.pk).ok) == ([], True)


def test_a_fresh_batch_can_be_retired_and_then_admits_nobody(firm):
    batch, custodian = form_batch(firm), firm.actor("custodian")

    batching.retire(custodian, batch)

    assert sealed(firm) == []
    with pytest.raises(BadInputError, match="Form a fresh one"):
        admitting.commit(custodian, batch, nominate(firm))


def test_a_committed_batch_cannot_be_withdrawn(firm):
    with pytest.raises(BadInputError, match="already been committed"):
        batching.withdraw(firm.actor("custodian"), commit(firm).batch)
