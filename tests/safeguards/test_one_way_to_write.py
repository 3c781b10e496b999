import ast
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from django.db import connection, connections

import metis_review
from metis_review.accounts.actions import set_active
from metis_review.errors import NotAllowedError
from metis_review.ledger import recording
from metis_review.ledger.models import Entry
from metis_review.ledger.verification import verify
from metis_review.records.actions import import_records
from metis_review.reviews.models import Judgment
from metis_review.workflows import reviewing
from tests.firm import statement


def actions_of(firm):
    entries = Entry.objects.filter(project_id=firm.project.pk).order_by("sequence")
    return list(entries.values_list("action", flat=True))


def test_every_step_from_import_to_gold_is_in_the_ledger(firm):
    firm.ask("r1")
    firm.answer("paralegal", "supported")

    steps = iter(actions_of(firm))
    for expected in (
        *("project.created", "rubric.approved", "records.imported", "outputs.imported"),
        *("ratings.imported", "attempts.checked", "signals.raised", "questions.opened"),
        *("judgment.locked", "judgment.finished", "decision.recorded", "gold.versioned"),
    ):
        assert expected in steps
    assert verify(firm.project.pk).ok


def test_a_bulk_action_appends_one_entry(firm):
    before = len(actions_of(firm))

    firm.add_records(*(f"r{n}" for n in range(1500)))

    assert actions_of(firm)[before:] == ["records.imported"]


def test_an_action_whose_entry_cannot_be_appended_changes_nothing(firm, monkeypatch):
    firm.ask("r1")
    (question,) = firm.offered("paralegal")
    actor = firm.actor("paralegal")
    monkeypatch.setattr(recording, "digest", lambda content: 1 / 0)

    with pytest.raises(ZeroDivisionError):
        reviewing.answer_without_reveal(actor, question, statement(question, "supported"))

    assert not Judgment.objects.filter(question=question).exists()


def test_the_append_comes_last_and_under_a_lock(firm):
    firm.ask("r1")
    (question,) = firm.offered("paralegal")
    actor = firm.actor("paralegal")

    sent = []

    def note(execute, sql, *rest):
        sent.extend([] if "SAVEPOINT" in sql else [sql])
        return execute(sql, *rest)

    with connection.execute_wrapper(note):
        reviewing.answer_without_reveal(actor, question, statement(question, "supported"))

    head = next(n for n, sql in enumerate(sent) if "ledger_entry" in sql)
    assert "pg_advisory_xact_lock" in sent[head - 1]
    assert {sql.partition(" (")[0] for sql in sent[head + 1 :]} == {'INSERT INTO "ledger_entry"'}


def test_nothing_but_an_action_can_write_to_the_ledger(firm):
    with pytest.raises(RuntimeError, match="Only an action"):
        recording.record(firm.operator, "anything", firm.project)


def test_an_action_checks_its_actors_authority(firm):
    with pytest.raises(NotAllowedError, match="import records"):
        import_records(firm.actor("paralegal"), [])


def test_the_operator_can_never_record_a_judgment(firm):
    question = firm.ask("r1")

    with pytest.raises(NotAllowedError, match="Only a person"):
        reviewing.lock(firm.operator, question, statement(question, "supported"))


def test_actions_at_the_same_moment_make_one_chain(committed, firm):
    members = [firm.member(f"paralegal-{n}") for n in range(6)]
    before = len(actions_of(firm))

    def toggle(member):
        for _ in range(5):
            set_active(firm.operator, member, active=True)
        connections.close_all()

    with ThreadPoolExecutor(len(members)) as pool:
        list(pool.map(toggle, members))

    result = verify(firm.project.pk)
    assert (result.ok, result.entries) == (True, before + 30)


def test_no_django_signal_writes_behind_an_actions_back():
    for path in Path(metis_review.__file__).parent.rglob("*.py"):
        imports = (
            n for n in ast.walk(ast.parse(path.read_text())) if isinstance(n, ast.ImportFrom)
        )
        assert "django.db.models.signals" not in {node.module for node in imports}, path
