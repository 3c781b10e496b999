import pytest
from django.apps import apps

from metis_review.retention import columns

OURS = [model for model in apps.get_models() if model.__module__.startswith("metis_review.")]


@pytest.mark.parametrize("model", OURS, ids=lambda model: model._meta.label_lower)
def test_every_column_that_can_hold_words_is_declared_as_erased_or_kept(model):
    table = columns.declared_for(model)
    named = {*table.erased, *f"{table.kept} {table.blanked} {table.elsewhere}".split()}
    missing = set() if table.deleted else columns.wordy_columns(model) - named
    where, how = (
        ("OF_A_MATTER", "`blanked` or `erased`")
        if columns.is_of_a_matter(model)
        else ("OF_NO_MATTER", "`elsewhere`, with a step in retention/traces.py,")
    )

    assert not missing, (
        f"In {columns.__file__}, under {where}[{model._meta.label_lower!r}], name "
        f"{sorted(missing)}: as {how} if it can quote a record, and otherwise as `kept`."
    )
    assert named <= {field.name for field in model._meta.fields}
