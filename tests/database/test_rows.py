import pytest
from django.apps import apps
from django.db import models

from metis_review.database.rows import QuicklyMade
from metis_review.reviews.models import Judgment, Question

MADE_ANEW = ("salt", "created_at", "at")


@pytest.mark.parametrize("model", [m for m in apps.get_models() if issubclass(m, QuicklyMade)])
def test_a_new_row_holds_what_django_would_have_given_it(model):
    ours, djangos = model(), model.__new__(model)
    models.Model.__init__(djangos)

    assert vars(ours).keys() == vars(djangos).keys()
    for name in vars(ours).keys() - {"_state", *MADE_ANEW}:
        assert vars(ours)[name] == vars(djangos)[name], name


def test_rows_share_no_default_that_can_change_or_must_differ():
    one, other = Judgment(), Judgment()
    one.values.append("supported")
    assert other.values == []
    assert one.salt != other.salt


def test_a_related_row_sets_its_id_and_an_unknown_name_is_refused():
    assert Judgment(question=Question(pk=7)).question_id == 7
    with pytest.raises(TypeError, match="no field verdict"):
        Judgment(verdict="wrong")
