from collections import Counter
from itertools import combinations, product

import pytest

from benchmarks.variants import contracts
from pipeline.tags import DEFAULT_SEVERITY
from pipeline.variants.catalog import TRANSFORMATIONS
from pipeline.variants.family import plan, recipes
from tests.shared import SHARED

FIELDS = [f"nda-{number}" for number in (1, 2, 3, 4, 5, 7, 8, 10, 11, 12, 13, 15, 16)]


def test_every_pair_of_transformations_for_two_different_tags_is_covered():
    tags = ["attribution", "chronology", "jurisdiction", "overreach"]
    covered = [set(recipe) for recipe in recipes(tags)]
    by_tag = [[each for each in TRANSFORMATIONS.values() if tag in each.tags] for tag in tags]
    for one, other in combinations(by_tag, 2):
        for pair in product(one, other):
            assert any(recipe.issuperset(pair) for recipe in covered), pair


@pytest.fixture(scope="module")
def agreements():
    return list(contracts(SHARED / "nda"))


@pytest.mark.parametrize(("tag", "field"), list(zip(DEFAULT_SEVERITY, FIELDS, strict=True)))
def test_real_agreements_give_a_full_family_without_a_model(agreements, tag, field):
    family = plan((each for each in agreements if each.field.id == field), [tag])
    valid = [draft for draft in family if draft.validity == "valid"]
    by_root = Counter(draft.source.document.id for draft in valid)
    assert len({draft.document for draft in family}) == len(family) == 20
    assert len(valid) >= 18
    assert len(by_root) >= 5
    assert max(by_root.values()) <= 4
    assert sum(draft.recipe[0].id == "control" for draft in valid) == 5


def test_a_family_is_made_of_what_its_tag_calls_for_even_if_a_person_must_check_it(agreements):
    cases = [each for each in agreements if each.field.id == "nda-11"]
    made = {(draft.recipe[0].id, draft.validity) for draft in plan(cases, ["negation"])}
    assert made == {("paraphrase", "valid"), ("negate", "doubtful"), ("control", "valid")}
