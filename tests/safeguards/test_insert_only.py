import pytest
from django.apps import apps
from django.db import DatabaseError, connection, connections, transaction

from metis_review.ledger.models import InsertOnly

EVIDENCE = [
    "runs.Attempt",
    "runs.Rating",
    "reviews.Judgment",
    "decisions.Decision",
    "gold.GoldVersion",
    "ledger.Entry",
]
TABLES = [model._meta.db_table for model in apps.get_models() if issubclass(model, InsertOnly)]


@pytest.mark.parametrize("label", EVIDENCE)
def test_evidence_cannot_be_changed_or_removed(firm, label):
    firm.ask("r1")
    firm.answer("paralegal", "supported")
    model = apps.get_model(label)
    row = model.objects.filter(project_id=firm.project.pk).latest("id")

    with pytest.raises(DatabaseError, match="insert-only"), transaction.atomic():
        row.save()
    with pytest.raises(DatabaseError, match="insert-only"), transaction.atomic():
        connection.cursor().execute(f"DELETE FROM {model._meta.db_table} WHERE id = {row.pk}")


@pytest.mark.parametrize("sql", ["UPDATE {} SET id = id", "DELETE FROM {}", "TRUNCATE {} CASCADE"])
def test_not_even_the_owner_can_rewrite_an_insert_only_table(committed, sql):
    assert {apps.get_model(label)._meta.db_table for label in EVIDENCE} <= set(TABLES)
    for table in TABLES:
        refused = pytest.raises(DatabaseError, match=f"{table} is insert-only")
        with refused, transaction.atomic(using="owner"):
            connections["owner"].cursor().execute(sql.format(table))
            transaction.set_rollback(True, using="owner")
