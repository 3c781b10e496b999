import json

import pytest
from django.db import DatabaseError, connection

from metis_review.accounts.models import Reading
from metis_review.administration import reading_log
from metis_review.administration.walls import screen
from tests.api.calling import Program


def log(firm):
    rows = Reading.objects.filter(project_id=firm.project.pk).order_by("id")
    return list(rows.values_list("user_id", "by_token", "how", "record_ids"))


def test_a_page_an_export_the_api_and_the_command_line_each_leave_a_line(firm):
    firm.add_records("a", "b")
    a, b, them = firm.record("a").pk, firm.record("b").pk, firm.member("developer").user_id
    client = firm.client("developer")

    client.get(firm.url("record", a))
    client.get(firm.url("exports", kind="records", format="csv")).getvalue()
    Program(firm, "developer").get("records", limit=1)
    firm.export("records")

    assert log(firm) == [
        (them, False, "record", [a]),
        (them, False, "export of records", [a, b]),
        (them, True, "export of records", [a]),
        (None, False, "export of records", [a, b]),
    ]


def test_a_list_of_names_and_a_refusal_leave_none(firm):
    firm.add_records("a")

    firm.client("developer").get(firm.url("records"))
    firm.client("auditor").get(firm.url("record", firm.record("a").pk))

    assert log(firm) == []


def test_the_review_cycle_logs_once_for_each_record_in_the_transaction_that_leases_it(firm):
    first = firm.ask("a", "b")
    client = firm.client("paralegal")
    client.get(firm.url("review"))
    sent = {"answer": "supported", "found_nothing": "on", "record": first.record_id}

    sql = []

    def note(execute, statement, *rest):
        sql.append(statement)
        return execute(statement, *rest)

    with connection.execute_wrapper(note):
        for step in ("lock", "finish"):
            client.post(firm.url(step, first.pk), sent, headers={"HX-Request": "true"})

    assert [row[3] for row in log(firm)] == [[firm.record(key).pk] for key in "ab"]
    (at,) = [n for n, each in enumerate(sql) if "accounts_reading" in each]
    assert sql[at - 1].startswith('UPDATE "reviews_slot"')


def test_the_screen_finds_a_records_readers_and_names_nothing_behind_a_wall(firm):
    firm.add_records("open-file", "other-file", "screened-file")
    for name, key in (("attorney", "open"), ("developer", "other"), ("paralegal", "screened")):
        firm.client(name).get(firm.url("record", firm.record(f"{key}-file").pk))
    screen(firm.operator, firm.member("auditor"), "screened-file", "Why.")

    def lines(name, **query):
        found = firm.client(name).get(firm.url("readings", **query)).context["lines"]
        return [(line["who"].split(".")[0], line["records"]) for line in found]

    assert lines("admin", q="open-file") == [("attorney", ["open-file"])]
    assert lines("auditor", who=firm.member("paralegal").user_id) == [("paralegal", [])]
    assert lines("auditor", q="screened-file") == []


def test_the_download_holds_every_matching_line_and_counts_what_is_behind_a_wall(firm, monkeypatch):
    monkeypatch.setattr(reading_log, "LINES_AT_ONCE", 2)
    firm.add_records("a", "b", "c", "d", "screened")
    for key in "abc":
        firm.client("attorney").get(firm.url("record", firm.record(key).pk))
    firm.export("records")
    screen(firm.operator, firm.member("auditor"), "screened", "Why.")

    def download(**query):
        return firm.client("auditor").get(firm.url("readings", **query)).getvalue()

    def lines(**query):
        rows = map(json.loads, download(format="jsonl", **query).splitlines())
        return [(row["who"].split(".")[0], row["records"], row["not_named"]) for row in rows]

    everything = ("The command line", ["a", "b", "c", "d"], 1)
    assert lines() == [*(("attorney", [key], 0) for key in "abc"), everything]
    assert lines(q="b") == [("attorney", ["b"], 0), everything]
    assert len(download(format="csv").splitlines()) == 5
    assert firm.client("developer").get(firm.url("readings", format="csv")).status_code == 403


def test_a_line_cannot_be_removed(firm):
    firm.add_records("a")
    firm.export("records")

    with pytest.raises(DatabaseError, match="insert-only"):
        Reading.objects.all().delete()


def test_the_figures_on_home_are_no_reading_of_any_record(firm):
    firm.ask("a")

    assert "agent" in firm.client("developer").get(firm.url("newest")).text

    assert not Reading.objects.filter(user_id=firm.member("developer").user_id).exists()
