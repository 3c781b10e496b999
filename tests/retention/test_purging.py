import json
from datetime import timedelta

import pytest
from django.db import DatabaseError, transaction
from django.http import Http404
from django.utils import timezone

from metis_review.errors import BadInputError, NotAllowedError
from metis_review.escalations.actions.directing import report_incident
from metis_review.home import Home
from metis_review.ledger import checkpoints, erasures
from metis_review.ledger.models import Erasure
from metis_review.ledger.queries import head
from metis_review.ledger.verification import verify
from metis_review.manifests.key_store import KeyStore
from metis_review.operations.tables import as_owner, tables
from metis_review.records.importing import ImportRefusedError
from metis_review.records.models import Partition, Record
from metis_review.reports.exports import EXPORTS
from metis_review.retention import purging
from metis_review.retention.access import matters_retained_by
from metis_review.retention.actions import decide
from metis_review.retention.steps import Kind
from metis_review.reviews.actions.drafting import save_draft
from metis_review.reviews.models import Judgment, Question, Stage
from metis_review.reviews.statements import Findings
from metis_review.rubrics.actions import approve_rubric
from metis_review.rubrics.queries import current_rubric
from metis_review.runs.access import access_candidate
from metis_review.search.models import RecordEntry
from metis_review.variants.editing import HandEdit, write_test_case
from pipeline.rubric import Rubric
from tests.crawl import crawl
from tests.firm import FIELD, RUBRIC, Firm, text_of
from tests.intake.sending import Sender
from tests.ledger.tampering import as_superuser

MARK = "vermilionquetzal"
PARTY = {"id": "party", "question": "Who gave notice?", "type": "party"}


def plant(firm):
    """The marker, in all that a person or a model can say about the matter "doomed"."""
    key, quoted = f"{MARK}-1", [{"quote": f"File {MARK}"}]
    said = {"rationale": MARK, "evidence": quoted, "extra": MARK}
    about = {"title": MARK, "source": MARK, "extra": MARK}
    firm.add_records({"id": key, "matter": "doomed", "text": text_of(MARK)} | about, "spared")
    steps = [{"kind": "tool", "output": MARK}]
    firm.add_outputs(
        {"record": key, "label": "supported", "trajectory": steps, "retrieved": quoted} | said,
        {"record": key, "field": "party", "label": MARK} | said,
        {"record": key, "field": "written", "label": MARK, "evidence": [{"quote": f"{MARK}!"}]},
    )
    firm.add_ratings({"record": key, "verdict": "reject", "reason": MARK, "evidence": quoted})
    firm.add_labels({"record": key, "field": "party", "label": MARK} | said)
    firm.ask("spared")
    findings = Findings(rejected_interpretation=MARK, unresolved_facts=MARK)
    firm.answer("attorney", "supported", key="spared")
    while offered := firm.offered("attorney", key=key):
        value = MARK if offered[0].field == "party" else "contradicted"
        firm.answer("attorney", value, key=key, note=MARK, findings=findings)
    attorney, record = firm.actor("attorney"), firm.record(key)
    edit = HandEdit(record.text + " It was lost.", [FIELD], MARK)
    question = firm.question(write_test_case(attorney, record, edit).record.key)
    save_draft(firm.actor("paralegal"), question, Stage.INITIAL, {"note": MARK})
    agent = access_candidate(firm.operator, "agent")
    report_incident(attorney, key, "party", agent, "missingness", MARK, answer=MARK)
    rubric = current_rubric(attorney).rubric.model_dump()
    rubric["fields"][0]["examples"] = [{"label": "supported", "text": MARK, "matter": "doomed"}]
    approve_rubric(attorney, Rubric.model_validate(rubric), "An example.", based_on=1)
    Sender(firm, "developer").send({f"{MARK}.txt": MARK.encode()})
    firm.work()
    return record, question


def holding(marker):
    """Every table and file that holds it. PostgreSQL's own files keep old rows for a time."""
    with as_owner() as cursor:
        search = "SELECT FROM {} AS each WHERE each::text ILIKE %s"
        found = {
            table
            for table in tables(cursor)
            if cursor.execute(search.format(table), [f"%{marker}%"]).rowcount
        }
    home = Home.current().path
    files = (p for p in home.rglob("*") if p.is_file() and home / "postgres" not in p.parents)
    return found | {str(path) for path in files if marker.encode() in path.read_bytes()}


def purge(firm, matter_id, name="admin"):
    decide(firm.actor(name), Kind.PURGE_ORDERED, [matter_id], "The engagement has ended.")
    firm.work()


def test_a_purge_leaves_no_word_and_everything_else_still_works(committed):
    firm = Firm(RUBRIC | {"fields": [*RUBRIC["fields"], PARTY]})
    record, question = plant(firm)
    signed = head(firm.project.pk)
    assert len(holding(MARK)) >= 14
    assert MARK in str(current_rubric(firm.operator).content)

    url = firm.url("matter_retention", record.matter_id)
    form = {"step": "purge", "purge-reason": "It has ended.", "purge-name": "doomed"}
    assert "Nothing was purged" in firm.client("admin").post(url, form | {"purge-name": "x"}).text
    firm.client("admin").post(url, form)
    firm.work()
    save_draft(
        firm.actor("paralegal"), Question.objects.get(pk=question.pk), Stage.INITIAL, {"note": MARK}
    )

    assert holding(MARK) == set()
    assert MARK not in str(current_rubric(firm.operator).content)
    assert not RecordEntry.objects.filter(pk=record.pk).exists()
    assert verify(firm.project.pk, against=[signed]).problems == []
    assert "has been purged" in firm.client("admin").get(url).text
    assert [row["id"] for row in firm.export("records")] == ["spared"]
    assert MARK not in json.dumps([firm.export(kind) for kind in EXPORTS], default=str)
    also = [
        firm.url("record", record.pk),
        *(firm.url("case", record.pk, f) for f in (FIELD, "party")),
    ]
    for name in ("attorney", "developer"):
        pages = crawl(firm, name, *also)
        assert MARK not in str(pages)
        assert "was purged" in pages[also[0]]
    with pytest.raises(ImportRefusedError):
        firm.add_records({"id": "late", "matter": "doomed", "text": "A late letter."})
    with pytest.raises(DatabaseError, match="insert-only"), transaction.atomic():
        Record.objects.filter(pk=record.pk).update(title="x")

    as_superuser(
        "UPDATE reviews_judgment SET values = '{supported}' WHERE record_id = %s", record.pk
    )
    assert "judgment.locked" in verify(firm.project.pk).problems[0]


def test_an_edit_cannot_be_passed_off_as_a_purge_without_the_key(
    committed, firm, tmp_path, monkeypatch
):
    firm.ask("r1")
    firm.answer("paralegal", "supported")
    judgments = Judgment.objects.filter(project=firm.project, stage="final")
    before = judgments.get()
    as_superuser("UPDATE reviews_judgment SET note = 'x' WHERE id = %s", before.pk)
    change = erasures.Change(before.pk, before.digest(), judgments.get().digest())
    checkpoints.sign([])  # the installation has a key of its own

    with monkeypatch.context() as patch:
        patch.setattr(KeyStore, "current", lambda: KeyStore(tmp_path))
        erasures.attest(firm.project.pk, "reviews.judgment", [change])

    assert Erasure.objects.filter(project_id=firm.project.pk).exists()
    assert "judgment.finished" in verify(firm.project.pk).problems[0]


def test_an_original_goes_with_its_matter(committed, firm):
    sender = Sender(firm, "developer")
    sender.send({"letter.txt": b"A letter about an indigotanager."})
    sender.confirm()
    assert any("originals" in place for place in holding("indigotanager"))

    purge(firm, Record.objects.get(project=firm.project).matter_id)

    assert holding("indigotanager") == set()
    assert verify(firm.project.pk).ok
    assert "Imported" in sender.page()


def test_what_a_job_under_way_stores_afterwards_is_erased_too(firm, monkeypatch):
    firm.add_records("r1")
    record = firm.record("r1")

    def job_ends(actor):
        late = Record.objects.create(
            project=firm.project, matter=record.matter, key="late", text=MARK, synthetic=True
        )
        return late.pk

    monkeypatch.setattr(purging, "_wait_for_jobs_in_hand", job_ends)
    purge(firm, record.matter_id)

    assert [r.text for r in Record.objects.filter(matter=record.matter)] == ["[purged]"] * 2


def test_a_hold_or_a_date_stops_a_purge_even_one_already_ordered(firm):
    firm.add_records("r1")
    admin, matter = firm.actor("admin"), firm.record("r1").matter_id
    today = timezone.localdate()

    decide(admin, Kind.PURGE_ORDERED, [matter], "It has ended.")
    decide(admin, Kind.HELD, [matter], "Litigation is expected.")
    firm.work()
    with pytest.raises(BadInputError, match="legal hold"):
        purge(firm, matter)
    decide(admin, Kind.HOLD_LIFTED, [matter], "It settled.")
    decide(admin, Kind.DATE_SET, [matter], "The engagement letter.", today)
    with pytest.raises(BadInputError, match="must be kept"):
        purge(firm, matter)
    assert firm.record("r1").text == text_of("r1")

    decide(admin, Kind.DATE_SET, [matter], "Corrected.", today - timedelta(days=1))
    assert "r1" in firm.client("admin").get(firm.url("retention", show="due")).text
    purge(firm, matter)
    assert not firm.records("r1").exists()


def test_only_a_custodian_purges_a_sealed_matter(committed, firm):
    firm.add_records({"id": "s", "text": "A cobaltlorikeet."}, partition=Partition.SEALED)
    with matters_retained_by(firm.actor("custodian")) as matters:
        sealed = matters.get().pk

    with pytest.raises(Http404):
        purge(firm, sealed, "admin")
    with pytest.raises(NotAllowedError):
        purge(firm, sealed, "developer")
    purge(firm, sealed, "custodian")

    assert holding("cobaltlorikeet") == set()
    assert verify(firm.project.pk).ok
