import json
import random

import pytest
from django.db import DatabaseError

from metis_review.database.custody import custody
from metis_review.errors import BadInputError, NotAllowedError
from metis_review.formats.lines import RecordLine
from metis_review.ledger.verification import verify
from metis_review.records import importing
from metis_review.records.actions import import_records, tie_matters
from metis_review.records.grouping import Grouping
from metis_review.records.importing import ImportRefusedError
from metis_review.records.likeness import bands
from metis_review.records.models import Band, Matter, Partition, Sealing, Tie
from metis_review.records.placement import Draw
from tests.firm import Firm, lines
from tests.records.drafts import agreement, amended
from tests.shared import SHARED


def rows(*keys, **columns):
    return [{"id": key, "text": agreement(key), **columns} for key in map(str, keys)]


def bring(firm, given, *, share=None, seed=7, actor=None, **options):
    draw = Draw.of(share, seed, "Nobody has seen them.") if share else None
    return import_records(actor or firm.operator, lines(RecordLine, given), draw=draw, **options)


def partitions(firm):
    with custody():
        return dict(Matter.objects.filter(project=firm.project).values_list("key", "partition"))


def sealed(firm):
    return {key for key, partition in partitions(firm).items() if partition == "sealed"}


@pytest.mark.parametrize("copy", [str, amended])
@pytest.mark.parametrize("order", [("development", "sealed"), ("sealed", "production")])
def test_a_duplicate_in_another_partition_is_refused_without_being_named(firm, copy, order):
    bring(firm, rows("project-heron"), partition=Partition(order[0]))
    twin = {"id": "twin", "text": copy(agreement("project-heron"))}

    with pytest.raises(ImportRefusedError, match=f"already in the {order[0]} partition") as caught:
        bring(firm, [twin], partition=Partition(order[1]))

    assert "heron" not in str(caught.value)
    assert "term" not in str(caught.value).lower()
    assert bring(firm, [twin], partition=Partition(order[0])).added == 1


def test_a_short_text_is_a_duplicate_only_when_its_words_are_the_same(firm):
    firm.add_records({"id": "a", "text": "Notice was sent."}, partition=Partition.SEALED)

    assert firm.add_records({"id": "b", "text": "Notice was not sent."}).added == 1
    with pytest.raises(ImportRefusedError, match="sealed partition"):
        firm.add_records({"id": "c", "text": "NOTICE  was\nsent"})


def test_real_agreements_that_share_boilerplate_can_be_split_in_any_way(firm):
    with (SHARED / "nda/records.jsonl").open() as file:
        agreements = [json.loads(line) | {"matter": None} for line in file]

    bring(firm, agreements, share=0.5)

    with custody():
        assert not Tie.objects.filter(project=firm.project).exists()
    assert len(sealed(firm)) == 31


def test_stored_bands_stay_comparable_with_new_ones():
    assert bands(agreement(1), 1)[0] == 1392550502657879216


def test_nothing_is_hashed_until_a_project_has_two_partitions(firm):
    bring(firm, rows("a"))
    banded = Band.objects.filter(record_id=firm.record("a").pk)
    assert not banded.exists()

    bring(firm, rows("b"), partition=Partition.SEALED)
    assert banded.exists()


def test_a_draw_seals_its_share_and_depends_only_on_the_seed(firm):
    given = rows(*range(20))
    report = bring(firm, given, share=0.3, actor=firm.actor("custodian"))
    shuffled, reseeded = Firm(), Firm()
    bring(shuffled, random.Random(0).sample(given, 20), share=0.3)
    bring(reseeded, given, share=0.3, seed=8)

    assert report.sealed == {"matters": 6, "of": 20, "seed": 7}
    assert sealed(firm) == sealed(shuffled) != sealed(reseeded)
    assert {row["id"] for row in firm.export("records")} == set(partitions(firm)) - sealed(firm)
    assert Sealing.objects.get(project=firm.project).attestation == "Nobody has seen them."
    assert verify(firm.project.pk).ok


def test_only_the_custodian_draws(firm):
    with pytest.raises(NotAllowedError):
        bring(firm, rows("a"), share=0.5, actor=firm.actor("developer"))


def test_a_draw_leaves_earlier_matters_where_they_are(firm):
    bring(firm, rows("seen"))

    report = bring(firm, [*rows("seen", "new"), *rows("annex", matter="seen")], share=1)

    assert (report.added, report.unchanged, sealed(firm)) == (2, 1, {"new"})


def test_a_matter_that_developers_could_see_cannot_be_sealed(firm):
    bring(firm, rows("seen"))

    with pytest.raises(ImportRefusedError, match="developers could already see it"):
        bring(firm, rows("annex", matter="seen"), partition=Partition.SEALED)
    with pytest.raises(DatabaseError, match="cannot be sealed"), custody():
        Matter.objects.filter(project=firm.project).update(partition="sealed")


@pytest.mark.parametrize("batch", [3, 1000])
def test_dependent_matters_are_drawn_together(firm, batch, monkeypatch):
    monkeypatch.setattr(importing, "BATCH_LINES", batch)
    given = [row for n in range(10) for row in rows(f"a{n}", f"b{n}", Client=f"client {n}")]
    given += [{"id": f"c{n}", "text": amended(agreement(f"b{n}"))} for n in range(10)]

    bring(firm, given, share=0.5, grouping=Grouping(tie_by="client"))

    drawn = {key[1] for key in sealed(firm)}
    assert len(drawn) == 5
    assert sealed(firm) == {letter + n for letter in "abc" for n in drawn}


def test_what_depends_on_a_seen_matter_stays_out_of_the_draw(firm):
    grouping = Grouping(tie_by="client")
    bring(firm, rows("seen", client="Acme"), grouping=grouping)
    twin = {"id": "twin", "text": amended(agreement("seen"))}

    bring(firm, [*rows("sister", client="ACME"), twin, *rows("new")], share=1, grouping=grouping)

    assert sealed(firm) == {"new"}


def test_a_tie_cannot_cross_partitions(firm):
    grouping = Grouping(tie_by="client")
    bring(firm, rows("hidden", client="Acme"), partition=Partition.SEALED, grouping=grouping)
    bring(firm, rows("open"))

    with pytest.raises(ImportRefusedError, match="ties it to a matter in the sealed"):
        bring(firm, rows("sister", client="Acme"), grouping=grouping)
    with pytest.raises(BadInputError, match="different partitions"):
        tie_matters(firm.actor("custodian"), "one deal", ["hidden", "open"])
    with pytest.raises(BadInputError, match="There is no matter “hidden”"):
        tie_matters(firm.actor("developer"), "one deal", ["hidden", "open"])


def test_a_misspelt_tie_column_is_refused(firm):
    with pytest.raises(BadInputError, match="No record has a value for “clinet”"):
        bring(firm, rows("a", client="Acme"), grouping=Grouping(tie_by="clinet"))


@pytest.mark.parametrize(
    ("by", "matter"),
    [("", "m"), ("record", "a"), ("Client Name", "Acme"), ("quarter", "2024-Q4"), ("year", "2024")],
)
def test_a_matter_is_what_the_team_chooses(firm, by, matter):
    given = rows("a", matter="m", client_name=" Acme ", date="2024-10-01")

    bring(firm, given, grouping=Grouping(by=by))

    assert firm.record("a").matter.key == matter


@pytest.mark.parametrize("by", ["month", "client"])
def test_a_record_that_cannot_be_grouped_is_rejected(firm, by):
    with pytest.raises(ImportRefusedError, match="line 1"):
        bring(firm, rows("a"), grouping=Grouping(by=by))


@pytest.mark.parametrize("slip", ["ACME LTD", "Acme Ltd.", "Acme  Ltd", "Ａcme Ltd"])
def test_two_spellings_of_one_matter_are_not_drawn_apart(firm, slip):
    with pytest.raises(ImportRefusedError, match="is also spelt “Acme Ltd”"):
        bring(firm, rows("a", matter="Acme Ltd") + rows("b", matter=slip), share=0.5)
