import pytest

from metis_review.admission.actions.admitting import abandon
from metis_review.audits.actions.auditing import close_audit
from metis_review.audits.models import DrawnCase
from metis_review.database.custody import custody
from metis_review.errors import BadInputError
from metis_review.records.models import Matter
from metis_review.retention.actions import decide
from metis_review.retention.steps import Kind
from tests.admitting import (
    FIELDS,
    audit,
    cases,
    commit,
    develop,
    go_live,
    label_next,
    label_sealed,
    register,
)


def is_purged_on_order(firm, role, matter_id):
    decide(firm.actor(role), Kind.PURGE_ORDERED, [matter_id], "The client asked.")
    firm.work()
    with custody():
        return Matter.objects.get(pk=matter_id).purged


def test_a_labelled_matter_cannot_be_purged_until_its_audit_is_closed(firm):
    go_live(firm, 2)
    started = audit(firm, 2 * len(FIELDS))
    drawn = started.labelling.cases
    drawn.update(needs_two=False)
    for _ in FIELDS:
        label_next(firm, "attorney")
    (matter_id,) = set(drawn.filter(state=DrawnCase.State.SETTLED).values_list("matter", flat=True))
    assert not drawn.filter(matter_id=matter_id, label=None).exists()

    with pytest.raises(BadInputError, match="audit that is still open"):
        decide(firm.actor("admin"), Kind.PURGE_ORDERED, [matter_id], "The client asked.")

    close_audit(firm.actor("custodian"), started)
    firm.work()
    assert is_purged_on_order(firm, "admin", matter_id)


def test_a_labelled_matter_cannot_be_purged_until_its_batch_is_done_with(firm):
    develop(firm, sealed=2)
    register(firm, matters=2)
    admission = commit(firm, matters=2)
    drawn = admission.batch.labelling.cases
    with custody():
        keys = dict(drawn.values_list("matter", "record__key"))
    label_sealed(firm, admission.batch, cases({"id": key} for key in keys.values()))
    matter_id = min(keys)
    with custody():
        assert not drawn.filter(label=None).exists()

    with pytest.raises(BadInputError, match="batch that is still open"):
        decide(firm.actor("custodian"), Kind.PURGE_ORDERED, [matter_id], "The client asked.")

    abandon(firm.actor("custodian"), admission, "A matter must be purged.")
    assert is_purged_on_order(firm, "custodian", matter_id)
