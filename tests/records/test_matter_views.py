from metis_review.formats.lines import RecordLine
from metis_review.records import lineage
from metis_review.records.actions import import_records
from metis_review.records.models import Partition, Wall
from metis_review.records.placement import Draw
from tests.firm import lines
from tests.records.drafts import agreement, amended


def listed(firm, **query):
    page = firm.client("paralegal").get(firm.url("matters", **query)).context["page"]
    return {matter.key: matter.records for matter in page}


def test_matters_are_listed_searched_and_filtered_but_never_the_sealed(firm, monkeypatch):
    firm.add_records(*({"id": key, "matter": "Acme Ltd", "text": key} for key in "ab"))
    firm.add_records({"id": "Birch Ltd", "text": "c"}, partition=Partition.PRODUCTION)
    firm.add_records({"id": "Cedar Ltd", "text": "d"}, partition=Partition.SEALED)

    assert listed(firm, q="ltd") == {"Acme Ltd": 2, "Birch Ltd": 1}
    assert listed(firm, partition="production") == {"Birch Ltd": 1}
    monkeypatch.setattr(lineage, "MOST_SCANNED", 1)
    assert listed(firm, q="Ac") == {"Acme Ltd": 2}


def test_a_dependence_is_recorded_and_shown_on_both_matters(firm):
    firm.add_records("acme", "birch")
    acme, birch = (firm.url("matter", firm.record(key).matter_id) for key in ("acme", "birch"))
    developer = firm.client("developer")

    assert (
        "There is no matter “brich”" in developer.post(acme, {"name": "x", "others": "brich"}).text
    )
    developer.post(acme, {"name": "one guarantor", "others": "birch"})

    page = developer.get(birch).text
    assert "one guarantor" in page
    assert f'href="{acme}"' in page
    assert firm.client("paralegal").post(acme, {"name": "x", "others": "birch"}).status_code == 403


def test_a_walled_matter_is_not_named_by_its_near_duplicate(firm):
    given = [{"id": "heron", "text": agreement(1)}, {"id": "twin", "text": amended(agreement(1))}]
    import_records(firm.operator, lines(RecordLine, given), draw=Draw.of(0.1, 7))
    heron, twin = firm.record("heron").matter, firm.record("twin").matter
    Wall.objects.create(member=firm.member("paralegal"), matter=heron)
    screened = firm.client("paralegal")

    assert "heron" in firm.client("attorney").get(firm.url("matter", twin.pk)).text
    assert "heron" not in screened.get(firm.url("matter", twin.pk)).text
    assert screened.get(firm.url("matter", heron.pk)).status_code == 404
    assert listed(firm) == {"twin": 1}
