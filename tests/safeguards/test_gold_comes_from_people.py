import pytest
from django.db import DatabaseError, transaction

from metis_review.gold.models import GoldVersion, LabelImport, MadeBy
from metis_review.rubrics.queries import current_rubric
from tests.firm import FIELD


def test_agreeing_machines_accepting_judges_and_a_models_labels_make_no_gold(firm):
    firm.add_records("r1")
    for candidate in ("one", "two"):
        firm.add_outputs({"record": "r1", "label": "supported"}, candidate=candidate)
        firm.add_ratings({"record": "r1", "verdict": "accept"}, candidate=candidate)

    assert firm.add_labels({"record": "r1", "label": "supported"}, made_by=MadeBy.MODEL).added == 1
    firm.work()

    assert not GoldVersion.objects.filter(project=firm.project).exists()


def test_the_database_refuses_gold_that_no_person_stands_behind(firm):
    firm.ask("r1")
    decided = firm.answer("paralegal", "supported")
    firm.add_records("r2")
    firm.add_labels({"record": "r2", "label": "supported"}, made_by=MadeBy.MODEL)
    origins = [
        {},
        {"imported": LabelImport.objects.get(project=firm.project)},
        {"decision": decided.decision},
    ]

    for origin in origins:
        with pytest.raises(DatabaseError, match="only from people"), transaction.atomic():
            GoldVersion.objects.create(
                **firm.record("r2").case(FIELD),
                **origin,
                allowed=["supported"],
                number=1,
                rubric=current_rubric(firm.operator),
            )


def test_peoples_imported_labels_are_gold_marked_with_their_source(firm):
    firm.add_records("r1")

    firm.add_labels({"record": "r1", "label": "Supported"})

    (gold,) = firm.export("gold")
    assert (gold["label"], gold["imported"], gold["source"]) == ("supported", True, "A test")
