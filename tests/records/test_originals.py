import io

import pytest
from django.core.files.storage import default_storage
from PIL import Image

from metis_review.database.custody import custody
from metis_review.formats.lines import RecordLine
from metis_review.formats.reading import read_lines
from metis_review.ledger.verification import verify
from metis_review.records.actions import import_records
from metis_review.records.importing import ImportRefusedError
from metis_review.records.models import Partition, Wall
from tests.firm import FIELD, lines
from tests.formats.files import pdf_of, saved
from tests.shared import SHARED

PDF = pdf_of("The Landlord wrote a notice to quit.", "A courier delivered the notice on 3 May.")


def bring(firm, path, *partition):
    return import_records(firm.operator, read_lines(path, RecordLine), *partition)


def stored_files(firm, settings):
    return [p for p in (settings.MEDIA_ROOT / str(firm.project.pk)).rglob("*") if p.is_file()]


@pytest.fixture
def lease(firm, tmp_path):
    bring(firm, saved(tmp_path, "lease.pdf", PDF))
    return firm.record("lease.pdf")


def test_the_original_comes_back_unchanged_as_a_download(firm, lease):
    response = firm.client("paralegal").get(firm.url("record_original", lease.pk))

    assert b"".join(response.streaming_content) == PDF
    assert response["Content-Disposition"] == 'attachment; filename="lease.pdf"'
    assert verify(firm.project.pk).ok


def test_walls_and_the_seal_hide_the_original_and_its_pages(firm, lease, tmp_path):
    Wall.objects.create(member=firm.member("paralegal"), matter=lease.matter)
    bring(firm, saved(tmp_path, "deed.pdf", pdf_of("A sealed deed.")), Partition.SEALED)
    with custody():
        deed = firm.record("deed.pdf")

    for name, record in [("paralegal", lease), ("developer", deed), ("custodian", deed)]:
        for view in ("record_original", "record_page"):
            assert firm.client(name).get(firm.url(view, record.pk, number=1)).status_code == 404


def test_a_refused_import_leaves_no_file_and_takes_none(firm, lease, tmp_path, settings):
    before = stored_files(firm, settings)
    for name, content in {"copy.pdf": PDF, "new.txt": "A deed.", "old.doc": "x"}.items():
        saved(tmp_path, f"more/{name}", content)

    with pytest.raises(ImportRefusedError, match="old Word file"):
        bring(firm, tmp_path / "more")

    assert stored_files(firm, settings) == before != []


def test_a_file_that_was_cut_short_is_written_again(firm, lease, tmp_path, settings):
    stored_files(firm, settings)[0].write_bytes(PDF[:10])

    bring(firm, saved(tmp_path, "copy.pdf", PDF))

    assert default_storage.open(lease.original.stored_as).read() == PDF


def test_a_page_is_drawn_with_what_the_browser_marks(firm, lease):
    def marks_on(**query):
        response = firm.client("paralegal").get(firm.url("record_page", lease.pk, **query))
        colours = Image.open(io.BytesIO(response.content)).getcolors(10**6)
        return (255, 232, 130) in [colour for _, colour in colours]

    start = lease.text.index("courier")
    assert marks_on(number=2, marks=f"{start}-{start + 7}")
    assert not marks_on(number=1, marks=f"{start}-{start + 7},9-3,x,5000-6000")
    missing = firm.client("paralegal").get(firm.url("record_page", lease.pk, number=3))
    assert missing.status_code == 404


def test_passages_decisions_and_gold_cite_their_page(firm, lease):
    firm.member("paralegal")
    question = firm.ask("lease.pdf")
    assert "p. 2" in firm.client("paralegal").get(firm.url("review")).text

    firm.answer("paralegal", "supported", spans=(question.spans[-1],))

    for kind in ("decisions", "gold"):
        [row] = firm.export(kind)
        assert [each["page"] for each in row["evidence"]] == [2]


def test_a_quote_from_a_scan_is_never_called_a_misquote(firm):
    report = bring(firm, SHARED / "documents/tn_opinion_image_only.pdf")
    key, evidence = "tn_opinion_image_only.pdf", ["words that OCR may have missed"]
    firm.add_outputs({"record": key, "label": "supported", "evidence": evidence})
    firm.add_labels({"record": key, "label": "supported", "evidence": evidence})
    firm.work()
    page = firm.client("developer").get(firm.url("case", firm.record(key).pk, FIELD)).text

    assert "it is a scan (1 of 1 pages)" in report.warnings[0].reason
    assert not [row for row in firm.export("signals") if "misquote" in row["tags"]]
    assert "Scan: check the page" in page
    assert "could not be checked" in page


def revise(firm, *texts, **options):
    given = lines(RecordLine, [{"id": "a", "text": text} for text in texts])
    return import_records(firm.operator, given, **options)


def test_a_new_version_takes_the_id_and_the_old_one_keeps_its_gold(firm):
    revise(firm, "First draft.")
    firm.add_labels({"record": "a", "label": "supported"})
    first = firm.record("a")
    with pytest.raises(ImportRefusedError, match="as a new version"):
        revise(firm, "Second draft.")

    assert revise(firm, "Second draft.", new_version=True).added == 1
    assert revise(firm, "Second draft.", new_version=True).unchanged == 1

    assert [row["text"] for row in firm.export("records")] == ["Second draft."]
    assert firm.export("gold") == []
    assert firm.add_labels({"record": "a", "label": "contradicted"}).added == 1
    page = firm.client("developer").get(firm.url("record", first.pk)).text
    assert "earlier version" in page
    assert "supported" in page


def test_one_file_cannot_hold_two_versions(firm):
    with pytest.raises(ImportRefusedError, match="line 2"):
        revise(firm, "First draft.", "Second draft.", new_version=True)
