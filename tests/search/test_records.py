import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from metis_review.database.custody import custody
from metis_review.records.models import Matter, Partition, Wall
from metis_review.search import finding, indexing
from metis_review.search.indexing import index_released
from metis_review.search.models import RecordEntry

RECORDS = [
    {
        "id": "lease",
        "matter": "Acme",
        "title": "Harbour lease",
        "doc_type": "Lease",
        "jurisdiction": "New York",
        "date": "2020-03-01",
        "text": "The Tenant shall not\ndisclose the <b>rent</b>. See clause 4.2 on conﬁdentiality.",
    },
    {"id": "nda", "date": "2024-03-01", "text": "Copies are disclosed, not kept. Pages 2 and 4."},
]


def search(firm, name="paralegal", **query):
    response = firm.client(name).get(firm.url("records"), query)
    assert response.status_code == 200
    return response


def hits(firm, name="paralegal", **query):
    return [record.key for record in search(firm, name, **query).context["found"]]


def test_records_are_found_by_words_phrases_and_filters(firm):
    firm.add_records(*RECORDS)
    firm.work()

    for query, expected in [
        ({"q": "DISCLOSING"}, ["lease", "nda"]),
        ({"q": "not disclose"}, ["lease", "nda"]),
        ({"q": "“not disclose”"}, ["lease"]),
        ({"q": '"not disclose'}, ["lease"]),
        ({"q": "disclose copy"}, ["nda"]),
        ({"q": "4.2"}, ["lease"]),
        ({"q": "confidentiality harbour"}, ["lease"]),
        ({"q": "shall"}, ["lease"]),
        ({"q": "rent'); -- \\ (*"}, ["lease"]),
        ({"q": "heliotrope"}, []),
        ({"q": "disclose", "jurisdiction": "new  york", "doc_type": "lease"}, ["lease"]),
        ({"matter": "acme"}, ["lease"]),
        ({"doc_type": "Acme"}, []),
        ({"since": "2021-01-01"}, ["nda"]),
        ({"until": "2021-01-01", "start": "9" * 19}, []),
        ({"partition": "production"}, []),
    ]:
        assert hits(firm, **query) == expected, query


def test_a_snippet_marks_the_words_and_keeps_markup_as_text(firm):
    firm.add_records(*RECORDS)
    firm.work()

    assert "&lt;b&gt;<mark>rent</mark>&lt;/b&gt;" in search(firm, q="rents").text


def test_a_phrase_is_found_at_the_end_of_a_very_long_record(firm):
    text = " ".join(f"no w{number}" for number in range(30_000)) + " and no notice was sent."
    firm.add_records({"id": "long", "text": text})
    firm.work()

    assert "<mark>no notice</mark>" in search(firm, q='"no notice"').text


def test_an_import_leaves_indexing_to_the_worker_and_the_page_says_so(firm):
    firm.add_records("r1")
    assert "still being made searchable" in search(firm, q="courier").text
    assert hits(firm, q="courier") == []

    firm.work()

    assert "still being made searchable" not in search(firm, q="courier").text
    assert hits(firm, q="courier") == ["r1"]


def test_a_wall_hides_hits(firm):
    firm.add_records("r1", "r2")
    firm.work()
    Wall.objects.create(member=firm.member("paralegal"), matter=firm.record("r1").matter)

    assert (hits(firm, q="courier"), hits(firm, "attorney", q="courier")) == (["r2"], ["r1", "r2"])


def test_a_sealed_record_enters_the_index_only_once_its_matter_is_released(firm):
    firm.add_records({"id": "s1", "text": "A heliotrope."}, partition=Partition.SEALED)
    firm.add_records("r1")
    firm.work()
    assert RecordEntry.objects.filter(project_id=firm.project.pk).count() == 1

    with custody():
        matter_id = firm.record("s1").matter_id
        Matter.objects.filter(pk=matter_id).update(partition=Partition.DEVELOPMENT)
    for _ in range(2):
        index_released(firm.operator, [matter_id])
    firm.work()

    assert hits(firm, q="heliotrope") == ["s1"]


@pytest.fixture
def many(firm, monkeypatch):
    """On several shelves, indexed by several jobs. Every third has the phrase."""
    for module in (finding, indexing):
        monkeypatch.setattr(module, "SHELF_SIZE", 16)
    monkeypatch.setattr(indexing, "PER_JOB", 64)
    texts = ["Notice sent.", "Sent notice.", "Nothing."]
    firm.add_records(*({"id": f"r{n}", "text": texts[n % 3]} for n in range(200)))
    firm.work()


@pytest.mark.parametrize("seconds", [60, 0])
def test_pages_give_every_hit_once_even_when_time_runs_out(firm, many, monkeypatch, seconds):
    monkeypatch.setattr(finding, "SECONDS", seconds)
    keys, start = [], ""
    while start is not None:
        found = search(firm, q='"notice sent"', start=start).context["found"]
        keys += [record.key for record in found]
        start = found.resume

    assert keys == [f"r{n}" for n in range(0, 200, 3)]


def test_a_common_word_reads_only_as_many_shelves_as_fill_the_page(firm, many, monkeypatch):
    monkeypatch.setattr(finding, "SECONDS", 60)
    with CaptureQueriesContext(connection) as captured:
        assert len(hits(firm, q="notice")) == finding.PAGE_SIZE

    assert sum("generate_series" in str(query["sql"]) for query in captured) in (3, 4)
