import pytest
from django.db import connection

from metis_review.records.models import Wall
from metis_review.reports import figures
from metis_review.reports.comparison import compare
from metis_review.reports.newest import newest
from metis_review.reports.pairs import Pairing
from metis_review.runs.access import access_candidate
from metis_review.work.queries import outstanding
from tests.api.calling import Program
from tests.firm import FIELD, Firm
from tests.reports.reading import text_of_page


@pytest.fixture
def firm(firm):
    """The new version fixes a, breaks b, keeps c wrong, and has not run d."""
    firm.add_records(*"abcd")
    firm.add_labels(*({"record": key, "label": "supported"} for key in "abcd"))
    for name, keys, right in (("old", "abcd", "bd"), ("agent", "abc", "a")):
        said = ({"record": k, "label": "supported" if k in right else "insufficient"} for k in keys)
        firm.add_outputs(*said, candidate=name)
    firm.work()
    return firm


@pytest.mark.parametrize(("matter", "verdict"), [(None, "better"), ("one", "no clear difference")])
def test_many_fixes_in_one_matter_do_not_make_a_version_better(db, matter, verdict):
    firm, keys = Firm(), [f"r{number}" for number in range(8)]
    firm.add_records(*({"id": key, "text": key, "matter": matter or key} for key in keys))
    firm.add_labels(*({"record": key, "label": "supported"} for key in keys))
    for name, label in (("old", "insufficient"), ("new", "supported")):
        firm.add_outputs(*({"record": key, "label": label} for key in keys), candidate=name)
    both = (access_candidate(firm.operator, name) for name in ("old", "new"))

    found = compare(Pairing(firm.operator, *both)).fields[FIELD].as_json()

    assert (found["verdict"], found["mcnemar_p"]) == (verdict, pytest.approx(2 / 2**8))


def test_home_says_what_the_newest_version_did(firm):
    firm.ask("e")

    page = text_of_page(firm.client("developer").get(firm.url("newest")))

    assert "agent has 1 new open question, about 3 min of review" in page
    assert "Fixed since old 1 Broke 1 Agrees 1 Contradicts 2 Not run 1" in page


def test_a_question_that_was_waiting_already_is_not_new(firm):
    firm.ask("e")
    firm.add_outputs({"record": "e", "label": "contradicted"}, candidate="newer")
    firm.work()

    assert newest(firm.operator).questions == 0


@pytest.mark.parametrize("name", ["newest", "compare", "judges", "start_run"])
def test_in_a_large_project_the_worker_counts_the_same_figures(firm, monkeypatch, name):
    client = firm.client("developer")
    at_once = text_of_page(client.get(firm.url(name)))
    monkeypatch.setattr(figures, "MOST_ROWS_AT_ONCE", 2)

    for _ in range(2):
        assert "The worker is counting" in client.get(firm.url(name)).text
    assert outstanding(firm.project.pk).count() == 1
    firm.work()

    def refuse_to_read_gold(execute, sql, *rest):
        assert "gold_goldversion" not in sql
        return execute(sql, *rest)

    with connection.execute_wrapper(refuse_to_read_gold):
        assert text_of_page(client.get(firm.url(name))) == at_once


def test_figures_say_when_they_are_old_and_are_counted_again(firm, monkeypatch):
    monkeypatch.setattr(figures, "MOST_ROWS_AT_ONCE", 2)
    monkeypatch.setattr(figures, "REST", 0)
    client, url = firm.client("developer"), firm.url("newest")
    client.get(url)
    firm.work()
    firm.add_outputs({"record": "d", "label": "insufficient"})
    firm.work()

    old = text_of_page(client.get(url))
    firm.work()
    new = text_of_page(client.get(url))

    assert "The project has changed since" in old
    assert "Broke 2" in new
    assert "changed since" not in new


@pytest.mark.parametrize("most_at_once", [2500, 2])
def test_totals_leave_out_the_readers_walled_matters(firm, monkeypatch, most_at_once):
    monkeypatch.setattr(figures, "MOST_ROWS_AT_ONCE", most_at_once)
    screened, other = (Program(firm, name) for name in ("developer", "developer-2"))

    def counts(program):
        program.get("compare", incumbent="old", candidate="agent")
        firm.work()
        found = program.get("compare", incumbent="old", candidate="agent").json()["fields"]
        return found["delivered"]["fixed"], found["delivered"]["broke"]

    assert counts(screened) == (1, 1)
    Wall.objects.create(member=firm.member("developer"), matter=firm.record("b").matter)

    assert [counts(screened), counts(other)] == [(1, 0), (1, 1)]
    assert screened.get("status").json()["matters"] == 3


def test_a_reviewer_learns_no_closed_answer_from_a_list_a_filter_or_a_cluster(firm):
    attorney, developer = firm.client("attorney"), firm.client("developer")
    changes = firm.url("changes", incumbent="old", candidate="agent")

    page = text_of_page(attorney.get(firm.url("compare", cluster="a,b")))

    assert "closed to you: 1" in page
    assert "Delivery 0 – – – 0 2" in page
    assert attorney.get(changes).getvalue() == b""
    assert len(developer.get(changes).getvalue().splitlines()) == 2
    listed = developer.get(firm.url("candidates")).context["page"].rows[0]
    answered = firm.url("candidate", listed.pk, outcome="answered")
    assert [len(each.get(answered).context["page"]) for each in (attorney, developer)] == [0, 3]


def test_home_fetches_its_counts_until_the_worker_has_them(firm, monkeypatch):
    monkeypatch.setattr(figures, "MOST_ROWS_AT_ONCE", 2)
    client, counts = firm.client("paralegal"), firm.url("counts")

    assert counts in client.get(firm.url("home")).text
    assert counts in client.get(counts, headers={"HX-Request": "true"}).text
    firm.work()

    counted = client.get(counts, headers={"HX-Request": "true"})
    assert "Records 4" in text_of_page(counted)
    assert counts not in counted.text
