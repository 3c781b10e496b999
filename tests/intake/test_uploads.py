import json
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from functools import partial

import pytest
from django.core.files.storage import default_storage
from django.db import connections
from django.utils import timezone

from metis_review.accounts.actions import set_active
from metis_review.database.custody import custody
from metis_review.formats import limits
from metis_review.intake import processing, progress
from metis_review.intake.models import Upload
from metis_review.ledger.verification import verify
from metis_review.records import importing
from metis_review.records.models import Matter, Record, Tie
from tests.crawl import crawl
from tests.firm import FIELD
from tests.formats.files import pdf_of, zipped
from tests.formats.tables.test_entries import workbook
from tests.intake.sending import Sender
from tests.records.drafts import agreement
from tests.shared import SHARED

EXPORT = (
    "Export, May\nBates;Client;Body;Date\n"
    "A-1;Acme;The notice was sent.;2024-01-05\nA-2;Acme;It was lost.;2024-02-05\n"
    "B-1;Birch;Nobody came.;2024-04-05\n"
)


@pytest.fixture
def developer(firm):
    return Sender(firm, "developer")


def matters(firm):
    return {row["id"]: row["matter"] for row in firm.export("records")}


def stored(upload):
    return default_storage.listdir(f"uploads/{upload.pk}")[1]


def test_a_folder_and_its_zip_give_the_same_matters(firm, developer):
    files = {"Deals/acme/a.pdf": pdf_of("Sent."), "Deals/acme/b.txt": "Lost.", "Deals/c.txt": "No."}
    assert "Each subfolder (1 found)" in developer.send(files | {"Deals/.DS_Store": "x"})
    developer.confirm()
    developer.send({"Deals.zip": zipped(files)})
    developer.confirm()

    assert matters(firm) == {"acme/a.pdf": "acme", "acme/b.txt": "acme", "c.txt": "c.txt"}
    assert (developer.upload.report["added"], developer.upload.report["unchanged"]) == (0, 3)
    assert verify(firm.project.pk).ok


@pytest.mark.parametrize(
    ("by", "expected"),
    [
        ("", ["A-1", "A-2", "B-1"]),
        ("column:Client", ["Acme", "Acme", "Birch"]),
        ("quarter", ["2024-Q1", "2024-Q1", "2024-Q2"]),
    ],
)
def test_a_table_is_previewed_mapped_and_grouped(firm, developer, by, expected):
    assert "The notice was sent." in developer.send({"export.csv": EXPORT.encode("utf-16")})
    developer.confirm(by=by)

    assert list(matters(firm).values()) == expected
    assert firm.record("A-2").text == "It was lost."


def test_a_mapped_column_can_also_tie_matters(firm, developer):
    developer.send({"export.csv": EXPORT})
    developer.confirm(column_source="Client", tie_by="Client")

    tied = Tie.objects.filter(project=firm.project, name__endswith="acme")
    assert sorted(tied.values_list("matter__key", flat=True)) == ["A-1", "A-2"]


def test_another_sheet_can_be_chosen(firm, developer, tmp_path):
    sheets = {name: [["id", "text"], [name, f"Sent in {name}."]] for name in ("May", "June")}
    assert "Sent in May" in developer.send({"a.xlsx": workbook(tmp_path, **sheets).read_bytes()})
    developer.confirm()
    developer.send({"a.xlsx": (tmp_path / "a.xlsx").read_bytes()})
    developer.client.post(f"{developer.url}sheet/", {"sheet": "June"})

    assert "Sent in June" in developer.page()
    developer.confirm()
    assert list(matters(firm)) == ["May", "June"]


def test_a_refused_import_names_the_line_and_can_be_tried_another_way(firm, developer):
    developer.send({"export.csv": EXPORT + "C-1;Cedar;Signed.;soon\n"})

    assert "export.csv, line 6" in developer.confirm()
    assert not matters(firm)
    developer.confirm(column_date="")
    assert len(matters(firm)) == 4


def test_an_unreadable_file_is_named_before_the_rest_is_read(firm, developer):
    old = (SHARED / "documents/indiana_opinion.doc").read_bytes()
    assert "save it as .docx or PDF" in developer.send({"opinion.doc": old})
    assert developer.upload.state == "failed"

    assert "1 file cannot be read" in developer.send({"opinion.doc": old, "a.txt": "Sent."})
    assert "Tick this" in developer.submit().text
    assert "opinion.doc" in developer.confirm(skip_rejected="on")
    assert list(matters(firm)) == ["a.txt"]


@pytest.mark.parametrize("as_table", [True, False])
def test_nothing_is_shown_or_kept_of_files_that_may_be_sealed(firm, as_table):
    texts = {f"heron-{n}.txt": f"heron {agreement(n)}" for n in range(10)}
    table = "\n".join(json.dumps({"id": key, "text": text}) for key, text in texts.items())
    custodian = Sender(firm, "custodian")

    shown = custodian.send({"all.jsonl": table} if as_table else texts, percent=30)
    assert "heron" not in shown + json.dumps(custodian.upload.contents)
    assert "3 of 10" in custodian.confirm()

    with custody():
        sealed = Matter.objects.filter(project=firm.project, partition="sealed")
        names = list(sealed.values_list("key", flat=True))
    # The custodian may name a sealed matter only to screen someone from it, or to retain it.
    keeping = (firm.url("walls"), firm.url("retention"))
    pages = {url: b for url, b in crawl(firm, "custodian").items() if not url.startswith(keeping)}
    assert len(names) == 3
    assert not [url for url, body in pages.items() if any(name in body for name in names)]
    assert not custodian.upload.files.exists()


def test_a_developer_cannot_seal_nor_open_anothers_upload(firm, developer):
    custodian = Sender(firm, "custodian")
    custodian.send({"a.txt": "Sent."}, percent=100)
    developer.begin(percent=100)

    assert developer.upload.draw is None
    assert developer.client.get(custodian.url).status_code == 404
    assert firm.client("paralegal").get(firm.url("new_upload", "records")).status_code == 403
    assert custodian.client.get(firm.url("new_upload", "outputs")).status_code == 403


@pytest.mark.parametrize(
    ("table", "choices"),
    [
        ("record,field,label\nr1,Delivery,Supported\nr1,written,INSUFFICIENT", {}),
        ("ID;Delivery;written\nr1;supported;Insufficient", {}),
        (
            "Doc,Question,Answer\nr1,delivered,supported\nr1,written,insufficient",
            {"layout": "cases", "column_field": "Question", "column_label": "Answer"},
        ),
        ("Doc,Q1,Q2\nr1,supported,insufficient", {"field_0": "Q1", "field_1": "Q2"}),
    ],
)
def test_labels_come_a_row_for_each_case_or_a_column_for_each_field(firm, table, choices):
    firm.add_records("r1")
    attorney = Sender(firm, "attorney")
    assert "supported" not in attorney.send({"labels.csv": table}, "labels").lower()

    record = {"column_record": "Doc"} if choices else {}
    attorney.confirm(made_by="people", source="A test", **record, **choices)

    gold = {row["field"]: row["label"] for row in firm.export("gold")}
    assert gold == {"delivered": "supported", "written": "insufficient"}


def test_a_developers_labels_never_become_gold(firm, developer):
    firm.add_records("r1")
    developer.send({"labels.csv": "record,field,label\nr1,delivered,supported"}, "labels")

    assert "made_by" in developer.submit(made_by="people", source="A test").context["form"].errors
    assert "Imported" in developer.confirm(made_by="model", source="A test")
    assert firm.export("gold") == []


def test_labels_that_agree_with_gold_are_told_apart_from_those_that_differ(firm):
    firm.add_records("r1", "r2")
    firm.add_labels(*({"record": key, "label": "supported"} for key in ("r1", "r2")))
    attorney = Sender(firm, "attorney")
    table = "record,field,label,rationale\nr1,delivered,supported,Why\nr2,delivered,insufficient,"
    attorney.send({"labels.csv": table}, "labels")

    assert "(2 in all)" in attorney.confirm(made_by="people", source="A test")

    (_, agrees), (_, differs) = attorney.upload.report["rejected"]
    assert ("the same answer" in agrees, "another label" in differs) == (True, True)


def test_outputs_that_are_sent_from_a_candidates_page_keep_its_name(firm, developer):
    firm.add_records("r1")
    developer.begin("outputs", query={"candidate": "agent-2"})
    developer.put(0, "more.csv", "record,field,label\nr1,delivered,supported")
    developer.client.post(developer.files_url, {"count": 1})
    developer.page()

    developer.confirm()

    assert [row["candidate"] for row in firm.export("outputs")] == ["agent-2"]


def test_outputs_and_ratings_raise_a_question(firm, developer):
    firm.add_records("r1")
    output = json.dumps({"record": "r1", "field": "delivered", "label": "supported"})
    developer.send({"outputs.jsonl": output}, "outputs")
    developer.confirm(candidate="agent-2")
    developer.send({"ratings.csv": "record,field,verdict\nr1,delivered,Reject"}, "ratings")
    developer.confirm(candidate="agent-2", judge="checker")

    assert firm.question("r1").state == "open"


def test_an_import_shows_its_progress_and_a_cancel_takes_all_of_it_back(
    committed, firm, developer, monkeypatch
):
    developer.send({f"{n}.txt": f"Notice {n}." for n in range(9)})
    developer.submit()
    monkeypatch.setattr(importing, "BATCH_LINES", 2)
    monkeypatch.setattr(progress, "SECONDS_BETWEEN", 0)
    read, seen = processing.read_members, []

    def cancelled_midway(*arguments):
        for number, line in enumerate(read(*arguments)):
            if number == 5:
                seen.append(elsewhere(partial(developer.client.get, developer.url)).text)
                elsewhere(partial(developer.client.post, f"{developer.url}cancel/"))
            yield line

    monkeypatch.setattr(processing, "read_members", cancelled_midway)

    assert "Cancelled" in developer.page()
    assert "5 of about 9 read" in seen[0]
    assert not Record.objects.filter(project=firm.project).exists()
    assert stored(developer.upload) == []


def elsewhere(work):
    """On another connection, as a web request is while the worker imports."""
    with ThreadPoolExecutor(1) as pool:
        result = pool.submit(work).result()
        pool.submit(connections.close_all)
    return result


def test_an_import_that_is_done_twice_adds_once_and_leaves_no_file(committed, firm, developer):
    developer.send({"a.txt": "Sent."})
    assert len(stored(developer.upload)) == 1
    developer.confirm()
    processing.import_upload(firm.project.pk, developer.upload.pk)

    assert (developer.upload.report["added"], stored(developer.upload)) == (1, [])


def test_an_import_has_only_the_authority_that_its_author_still_has(firm, developer):
    developer.send({"a.txt": "Sent."})
    developer.submit()
    set_active(firm.operator, firm.member("developer"), active=False)
    firm.work()

    assert "no authority" in developer.upload.problem
    assert not matters(firm)


@pytest.mark.parametrize(
    ("number", "path", "size", "cause"),
    [
        (0, "a.pdf", limits.FILE_BYTES + 1, "a.pdf: it is larger than the limit of 250 MB"),
        (0, "a.jsonl", limits.UPLOAD_BYTES + 1, "larger than the limit of 10,000 MB"),
        (limits.FILES, "a.txt", 1, "more than 100,000 files"),
        (0, "a\0.txt", 1, "rename it"),
    ],
)
def test_a_file_past_a_limit_is_refused_unread(developer, number, path, size, cause):
    response = developer.begin().put(number, path, b"x", CONTENT_LENGTH=str(size))

    assert cause in response.json()["problem"]
    assert not default_storage.exists(f"uploads/{developer.upload.pk}")


def test_a_missing_file_stops_the_upload(developer):
    developer.begin().put(0, "a.txt", b"Sent.")
    response = developer.client.post(developer.files_url, {"count": 2})
    assert "Only 1 of 2 files arrived" in response.json()["problem"]


def test_an_abandoned_upload_is_erased(committed, developer):
    developer.send({"a.txt": "Sent."})
    processing.clear_abandoned()
    assert developer.upload.state == "ready"

    long_ago = timezone.now() - timedelta(days=8)
    Upload.objects.filter(pk=developer.upload.pk).update(created_at=long_ago)
    processing.clear_abandoned()
    upload = developer.upload
    assert (upload.state, upload.contents, stored(upload)) == ("cancelled", {}, [])


def test_answers_under_unknown_headers_are_mapped_by_what_the_first_rows_hold(firm, developer):
    firm.add_records("a")
    table = f"Document,Prediction,Claim\na,Supported,{FIELD}\na,insufficient,written\n"
    developer.send({"answers.csv": table}, "outputs")

    developer.confirm(candidate="agent")

    labels = {row["field"]: row["label"] for row in firm.export("outputs")}
    assert labels == {FIELD: "supported", "written": "insufficient"}


def test_lines_that_are_refused_for_one_reason_are_listed_as_one(firm, developer):
    rows = [f"{key},{FIELD},supported" for key in ["gone"] * 150 + ["lost"]]
    developer.send({"a.csv": "\n".join(["record,field,label", *rows])}, "outputs")

    page = developer.confirm(candidate="agent")

    assert "a.csv, line 2, and 149 more" in page
    assert "no record “lost”" in page
