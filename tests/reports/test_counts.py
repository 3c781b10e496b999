import random
from datetime import timedelta
from threading import Event, Thread

import pytest
import time_machine
from django.core.cache import cache
from django.db import connection
from django.utils import timezone

from metis_review.formats.lines import RecordLine
from metis_review.ledger.recording import action
from metis_review.records.actions import import_records
from metis_review.records.models import Partition, Wall
from metis_review.reports import counts as counting
from metis_review.reports.counts import counts, keep_counts
from metis_review.reviews.actions import asking
from metis_review.reviews.queries import open_questions, own_finals
from metis_review.rules.settlement import Response
from metis_review.workflows import reviewing
from tests.firm import Firm, lines, statement, text_of
from tests.variants.seeds import family


def afresh(actor, variants=False):
    return counting._count_afresh(actor, variants).counts


def assert_exact(actor, variants=False):
    found = counts(actor, variants=variants)
    assert found.pop("cases") == 2 * found["records"]
    assert found == afresh(actor, variants)


@pytest.fixture
def never_afresh(monkeypatch):
    return lambda: monkeypatch.delattr(counting, "_count_afresh")


def test_ordinary_work_is_followed_in_the_ledger_and_nothing_is_counted_again(firm, never_afresh):
    keep_counts()
    never_afresh()

    firm.add_records(*({"id": key, "text": text_of(key), "matter": "m"} for key in "ab"))
    firm.add_records({"id": "s", "text": "Sealed words."}, partition=Partition.SEALED)
    firm.ask("a", "b", "c")
    firm.answer("paralegal", "supported", key="a")
    asking.withdraw(firm.operator, [firm.question("b")])

    assert counts(firm.operator) == {
        "records": 3,
        "matters": 2,
        "cases": 6,
        "signals": 3,
        "open_questions": 1,
        "decisions": 1,
        "gold": 1,
    }


@pytest.mark.parametrize("seed", range(3))
def test_counts_are_exact_whatever_happens_between_two_readings(firm, seed):
    chance, names = random.Random(seed), iter(range(100))
    family(firm)
    firm.ask("walled")
    Wall.objects.create(member=firm.member("developer"), matter=firm.record("walled").matter)

    def answer():
        if firm.offered("attorney"):
            firm.answer(
                "attorney", chance.choice(["supported", "contradicted", Response.DEFECTIVE])
            )

    def correct():
        final = own_finals(firm.actor("attorney")).filter(successor=None).first()
        if final and final.question == firm.question(final.record.key):
            given = statement(final.question, "insufficient", change_reason="I misread it.")
            reviewing.reopen(firm.actor("attorney"), final, given)

    def withdraw():
        asking.withdraw(firm.operator, open_questions(firm.operator).order_by("id")[:1])

    def label_then_replace():
        key = f"k{next(names)}"
        firm.add_records(key)
        firm.add_labels({"record": key, "label": "supported"})
        assert_exact(firm.operator)
        newer = lines(RecordLine, [{"id": key, "text": "Other words."}])
        import_records(firm.operator, newer, new_version=True)

    def ask():
        firm.ask(f"k{next(names)}")

    for step in chance.choices(
        [ask, answer, correct, withdraw, label_then_replace], [4, 5, 2, 1, 1], k=14
    ):
        step()
        for name, variants in chance.sample(
            [("admin", False), ("admin", True), ("developer", False)], 2
        ):
            assert_exact(firm.actor(name), variants)


def test_gold_that_is_replaced_or_expires_leaves_the_count(firm):
    firm.add_records("a", "b")
    tomorrow = timezone.localdate() + timedelta(days=1)
    firm.add_labels({"record": "a", "label": "supported"})
    firm.add_labels({"record": "b", "label": "supported", "gold_package": {"expires_on": tomorrow}})
    assert counts(firm.operator)["gold"] == 2

    firm.add_labels({"record": "a", "label": "contradicted"}, new_version=True)
    assert counts(firm.operator)["gold"] == 2
    with time_machine.travel(timezone.now() + timedelta(days=1)):
        assert counts(firm.operator)["gold"] == 1


def test_an_import_too_large_to_follow_is_counted_afresh(firm, monkeypatch):
    monkeypatch.setattr(counting, "MOST_FOLLOWED", 2)
    counts(firm.operator)

    firm.add_records(*"abcde")

    assert counts(firm.operator)["records"] == 5


def test_a_wall_leaves_its_matter_out_at_once(firm):
    firm.ask("a", "b")
    assert counts(firm.actor("developer"))["signals"] == 2

    Wall.objects.create(member=firm.member("developer"), matter=firm.record("a").matter)

    assert (counts(firm.actor("developer"))["signals"], counts(firm.operator)["signals"]) == (1, 2)


def test_a_count_of_a_history_that_a_restore_has_replaced_is_not_built_on(firm, monkeypatch):
    noted = {}
    monkeypatch.setattr(counting.caching, "note", noted.__setitem__)
    counts(firm.operator)
    ((key, tally),) = noted.items()
    cache.set(key, counting.Tally(tally.head._replace(hash="other"), tally.counts | {"gold": 9}))

    firm.add_records("a")

    assert_exact(firm.operator)


def test_a_signal_that_commits_while_they_are_counted_is_counted_next_time(committed):
    firm, written, counted = Firm(), Event(), Event()
    firm.doubt("a")

    @action
    def examine_slowly():
        firm.ask("a")
        written.set()
        counted.wait(30)

    writer = Thread(target=lambda: (examine_slowly(), connection.close()))
    writer.start()
    written.wait(30)
    before = counts(firm.operator)["signals"]
    counted.set()
    writer.join()

    assert (before, counts(firm.operator)["signals"]) == (0, 1)


def test_home_says_that_its_counts_leave_out_variants(firm):
    assert "These leave out variants" in firm.client("paralegal").get(firm.url("home")).text
