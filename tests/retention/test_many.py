from datetime import date

import pytest
from bs4 import BeautifulSoup
from django.db import connection
from django.http import Http404
from django.test.utils import CaptureQueriesContext

from metis_review.administration.walls import screen
from metis_review.errors import BadInputError
from metis_review.ledger.queries import history
from metis_review.ledger.verification import verify
from metis_review.records.models import Matter
from metis_review.retention import views
from metis_review.retention.actions import decide
from metis_review.retention.models import Retention
from metis_review.retention.steps import Kind


@pytest.fixture
def ids(firm):
    firm.add_records("acme-1", "acme-2", "acme-3", "other")
    return dict(Matter.objects.filter(project=firm.project).values_list("key", "pk"))


def standing(firm, column="state"):
    return dict(Retention.objects.filter(project=firm.project).values_list("matter__key", column))


def offered(firm, step, **chosen):
    """The page that asks to confirm, and a function that sends its form."""
    admin, url = firm.client("admin"), firm.url("retention_of_many", step=step, **chosen)
    page = admin.get(url).text
    form = {"step": step, "matters": BeautifulSoup(page, "lxml").select_one("#id_matters")["value"]}

    def send(**typed):
        typed = {f"{step}-{name}": value for name, value in ({"reason": "Why."} | typed).items()}
        return admin.post(url, form | typed, follow=True).text

    return page, send


def test_a_hold_on_all_that_match_is_one_entry_and_is_in_each_matters_history(firm, ids):
    assert (
        "Legal hold placed for 3 matters" in offered(firm, "hold", which="matching", q="acme")[1]()
    )

    assert standing(firm) == dict.fromkeys(["acme-1", "acme-2", "acme-3"], "held")
    (entry,) = {history(firm.project.pk, "matter", ids[key]).get() for key in standing(firm)}
    assert entry.action == "retention.held"
    assert verify(firm.project.pk).ok


def test_a_date_goes_to_the_ticked_matters_alone(firm, ids):
    offered(firm, "date", matter=[ids["acme-2"], ids["other"]])[1](keep_until="2040-01-31")

    assert standing(firm, "keep_until") == dict.fromkeys(["acme-2", "other"], date(2040, 1, 31))


def test_a_purge_of_many_spares_the_held_the_kept_and_any_that_came_after_it_was_shown(firm, ids):
    admin = firm.actor("admin")
    decide(admin, Kind.HELD, [ids["acme-1"]], "Litigation is expected.")
    decide(admin, Kind.DATE_SET, [ids["acme-2"]], "The engagement letter.", date(2099, 1, 1))
    page, send = offered(firm, "purge", which="matching")
    firm.add_records("late")

    assert "leaves out 2 of those you chose" in page
    assert "Nothing was purged" in send(name="4")
    send(name="2")
    firm.work()

    assert [row["id"] for row in firm.export("records")] == ["acme-1", "acme-2", "late"]
    assert verify(firm.project.pk).ok


def test_a_hold_placed_while_the_form_was_open_stops_the_whole_purge(firm, ids):
    _, send = offered(firm, "purge", which="matching")
    decide(firm.actor("admin"), Kind.HELD, [ids["other"]], "Litigation is expected.")

    assert "“other”: This matter is under a legal hold" in send(name="4")
    assert standing(firm) == {"other": "held"}


def test_past_the_limit_repeating_a_step_reaches_the_rest(firm, ids, monkeypatch):
    monkeypatch.setattr(views, "MOST_AT_ONCE", 3)

    for has_more in (True, False):
        page, send = offered(firm, "hold", which="matching")
        assert ("Repeat it for the rest" in page) is has_more
        send()

    assert standing(firm) == dict.fromkeys(ids, "held")
    with pytest.raises(BadInputError, match="between 1 and 1,000"):
        decide(firm.actor("admin"), Kind.HELD, range(1001), "Why.")


def test_a_matter_behind_a_wall_is_neither_named_nor_changed(firm, ids):
    screen(firm.operator, firm.member("admin"), "acme-2", "A conflict.")

    page, _ = offered(firm, "hold", matter=list(ids.values()))

    assert ("acme-1" in page, "acme-2" in page) == (True, False)
    with pytest.raises(Http404):
        decide(firm.actor("admin"), Kind.HELD, ids.values(), "Why.")


def test_many_matters_take_no_more_queries_than_one(firm, ids):
    first, *rest = ids.values()
    counts = []
    for some in ([first], rest):
        admin = firm.actor("admin")
        with CaptureQueriesContext(connection) as queries:
            decide(admin, Kind.PURGE_ORDERED, some, "Why.")
        counts.append(len(queries))

    assert counts[1] <= counts[0]
