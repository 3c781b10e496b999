import pytest
from django.db import DatabaseError, transaction

from metis_review.errors import NotAllowedError
from metis_review.variants.access import readable_variants
from metis_review.variants.actions import approve, store_family, withdraw
from metis_review.variants.generation import Seed, plan_family
from metis_review.variants.models import Variant
from metis_review.variants.queries import awaiting_approval, expectation
from pipeline.contracts import Span
from pipeline.variants.catalog import TRANSFORMATIONS
from pipeline.variants.negation import NEGATE
from tests.firm import FIELD
from tests.variants.seeds import family, label, seeds_of

PARAPHRASE = TRANSFORMATIONS["paraphrase"]
PLAIN = "The notice was delivered."


def test_a_family_covers_five_roots_with_controls_and_is_stored_once(firm):
    seeds = seeds_of(firm, 8)
    first, again = (
        store_family(firm.operator, plan_family(firm.operator, FIELD, ["missingness"], seeds))
        for _ in range(2)
    )
    assert first == again
    assert len(first) == len(firm.export("variants")) == 20
    assert len({variant.matter_id for variant in first}) >= 5
    assert sum(variant.is_control for variant in first) == 5
    assert len(firm.export("records")) == 8


def test_an_expectation_is_provisional_until_approval_and_gold_and_again_once_withdrawn(firm):
    variant = family(firm)["paraphrase"]
    assert expectation(variant).allowed == ("supported",)
    approve(firm.actor("attorney"), PARAPHRASE)
    assert expectation(variant).provisional
    label(firm)
    assert not expectation(variant).provisional
    withdraw(firm.actor("attorney"), PARAPHRASE, "It changes the sense.")
    assert expectation(variant).provisional


@pytest.mark.parametrize(("quote", "provisional"), [(PLAIN, False), ("Rent fell due", True)])
def test_a_negation_binds_only_if_it_reversed_what_people_found_decisive(firm, quote, provisional):
    firm.add_records({"id": "r0", "text": f"{PLAIN} Rent fell due in June."})
    seed = Seed(firm.record("r0"), [Span(0, len(PLAIN))], ["supported"])
    planned = plan_family(firm.operator, FIELD, ["negation"], [seed], size=60)
    (variant,) = store_family(firm.operator, [p for p in planned if p.draft.recipe == (NEGATE,)])
    approve(firm.actor("attorney"), NEGATE)
    label(firm, quote=quote)
    assert expectation(variant).provisional == provisional


@pytest.mark.parametrize("removal", ["remove-fact", "drop-retrieval"])
def test_a_removal_binds_only_once_a_person_has_judged_it(firm, removal):
    variant = family(firm)[removal]
    assert TRANSFORMATIONS[removal] not in awaiting_approval(firm.project.pk)
    approve(firm.actor("attorney"), TRANSFORMATIONS[removal])
    label(firm)
    expected = expectation(variant)
    assert (expected.allowed, expected.provisional) == (("insufficient",), True)

    firm.add_labels({"record": variant.record.key, "label": "insufficient"})

    assert not expectation(variant).provisional


def test_a_judgment_of_the_variant_overrides_its_contract(firm):
    variant = family(firm)["paraphrase"]
    firm.add_labels({"record": variant.record.key, "label": "contradicted"})
    expected = expectation(variant)
    assert (expected.allowed, expected.provisional) == (("contradicted",), False)


def test_only_an_attorney_approves(firm):
    for actor in (firm.actor("paralegal"), firm.actor("developer"), firm.operator):
        with pytest.raises(NotAllowedError):
            approve(actor, PARAPHRASE)


def test_an_edit_that_follows_a_machines_answer_is_closed_to_those_who_judge(firm):
    family(firm)
    assert readable_variants(firm.actor("developer")).exists()
    assert not readable_variants(firm.actor("paralegal")).exists()
    label(firm)
    assert readable_variants(firm.actor("paralegal")).exists()


def test_the_database_refuses_a_parent_from_another_matter(firm):
    variant = family(firm)["paraphrase"]
    firm.add_records("other")
    stray = variant.record
    stray.pk, stray.key = None, "stray"
    stray.save()
    with pytest.raises(DatabaseError, match="matter of its parent"), transaction.atomic():
        Variant.objects.create(
            project=firm.project,
            matter=stray.matter,
            record=stray,
            parent=firm.record("other"),
            fields=[FIELD],
            effect="same",
            validity="valid",
        )
