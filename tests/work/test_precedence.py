from metis_review.escalations.actions.waking import wake
from metis_review.runs.actions.running import start_run
from metis_review.runs.execution import execute
from metis_review.work.queries import outstanding
from tests.firm import FIELD
from tests.machines import add_candidate


def overtaking(firm):
    return sorted(
        outstanding(firm.project.pk).filter(background=False).values_list("kind", flat=True)
    )


def test_a_small_import_and_the_controller_overtake_a_large_imports_checks(firm, monkeypatch):
    monkeypatch.setattr("metis_review.records.importing.BULK", 1)
    firm.ask("a")
    firm.add_records("b", "c")

    firm.add_outputs(*({"record": key, "label": "supported"} for key in "bc"))
    assert overtaking(firm) == []

    firm.add_ratings({"record": "b", "verdict": "reject"})
    wake(firm.project.pk)
    assert overtaking(firm) == ["escalate", "examine"]


def test_a_large_runs_checks_overtake_nothing(firm, monkeypatch):
    monkeypatch.setattr("metis_review.runs.models.BULK", 1)
    firm.add_records("a")
    replies = {field: {"classify": {"label": "supported"}} for field in (FIELD, "written")}
    agent = add_candidate(firm, {"backend": "recorded", "critic": "off", "replies": {"*": replies}})

    execute(firm.operator, start_run(firm.operator, agent).pk)

    assert outstanding(firm.project.pk).filter(kind="examine").exists()
    assert overtaking(firm) == []
