from concurrent.futures import ThreadPoolExecutor, wait
from datetime import timedelta

import pytest
from django.db import connections, transaction
from django.utils import timezone

from metis_review.errors import BadInputError, NotAllowedError
from metis_review.gold.actions.freezing import take_snapshot
from metis_review.gold.queries import snapshot_gold
from metis_review.ledger.verification import verify
from metis_review.reviews.statements import Findings


def labels_in(firm, snapshot):
    return {each.record.key: each.said for each in snapshot_gold(firm.operator, snapshot)}


def test_a_snapshot_keeps_its_labels_whatever_happens_to_gold_later(firm):
    firm.add_records("r1", "r2")
    firm.add_labels({"record": "r1", "label": "supported"})
    first = take_snapshot(firm.actor("attorney"), "First")

    later = ({"record": key, "label": "contradicted"} for key in ("r1", "r2"))
    firm.add_labels(*later, new_version=True)
    second = take_snapshot(firm.actor("attorney"), "Second")

    assert labels_in(firm, first) == {"r1": "supported"}
    assert labels_in(firm, second) == {"r1": "contradicted", "r2": "contradicted"}
    assert (first.number, second.number) == (1, 2)
    assert verify(firm.project.pk).ok


def test_a_label_that_expires_later_stays_in_the_snapshot_that_it_was_valid_in(firm, monkeypatch):
    tomorrow = timezone.localdate() + timedelta(1)
    firm.ask("r1")
    firm.answer("paralegal", "supported", findings=Findings(expires_on=tomorrow))
    before = take_snapshot(firm.operator, "Before")

    monkeypatch.setattr(timezone, "localdate", lambda: tomorrow)
    after = take_snapshot(firm.operator, "After")

    assert (labels_in(firm, before), labels_in(firm, after)) == ({"r1": "supported"}, {})


def test_a_snapshot_needs_a_name_and_the_authority(firm):
    with pytest.raises(NotAllowedError):
        take_snapshot(firm.actor("developer"), "Mine")
    with pytest.raises(BadInputError, match="name"):
        take_snapshot(firm.actor("attorney"), " ")


def test_a_snapshot_waits_for_gold_that_is_being_written(committed, firm):
    firm.add_records("r1")

    def take():
        try:
            return take_snapshot(firm.operator, "Meanwhile")
        finally:
            connections.close_all()

    with ThreadPoolExecutor(1) as pool, transaction.atomic():
        firm.add_labels({"record": "r1", "label": "supported"})
        taking = pool.submit(take)
        wait([taking], timeout=0.5)

    assert labels_in(firm, taking.result()) == {"r1": "supported"}
