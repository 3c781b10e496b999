"""A few scripted judgments, all marked as simulated, so that the demo does not start empty."""

import secrets
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from django.db.models import Q

from metis_review.accounts.actions import enrol, set_active
from metis_review.accounts.actor import Actor
from metis_review.formats.lines import LabelLine, Rejection
from metis_review.formats.reading import read_lines
from metis_review.ledger.recording import action
from metis_review.records.models import Record
from metis_review.reviews.actions import leasing
from metis_review.reviews.models import Judgment, Lane
from metis_review.reviews.statements import Statement
from metis_review.rules.authority import Role
from metis_review.rules.settlement import Response
from metis_review.workflows import reviewing
from metis_review.workflows.calibration import ask_everyone
from metis_review.workflows.case_files import CaseFiles
from pipeline.quotes import locate

Script = Callable[[Statement], Statement]


def _as_labelled(statement: Statement) -> Statement:
    return replace(statement, values=statement.values[:1])


def _takes_a_gap_for_a_denial(statement: Statement) -> Statement:
    note = "Delivery had to be proved and was not, so I read this as a finding against it."
    return replace(statement, values=("contradicted",), note=note)


def _finds_it_unclear(statement: Statement) -> Statement:
    note = "The accounts conflict and nothing resolves them. The rubric does not say what to do."
    return replace(statement, response=Response.AMBIGUOUS, note=note)


# By the situation in the record: how many of those cases are played, and by whom in what way.
SCENES: dict[str, tuple[int, list[Script]]] = {
    "established": (2, [_as_labelled, _as_labelled]),
    "denied": (2, [_as_labelled, _as_labelled]),
    "alleged": (2, [_as_labelled, _as_labelled]),
    "not-shown": (3, [_as_labelled, _takes_a_gap_for_a_denial]),
    "contradictory": (2, [_finds_it_unclear]),
}


@action
def play_once(operator: Actor, labels: Path) -> None:
    if Judgment.objects.filter(project=operator.project).exists():
        return
    players = [_player(operator, f"simulated-paralegal-{number}") for number in (1, 2)]
    lines = labels_in(labels)
    for situation, (count, scripts) in SCENES.items():
        cases = [line for line in lines if line.metadata.get("situation") == situation]
        for line in cases[-count:]:
            _play(operator, line, list(zip(players, scripts, strict=False)))
    for player in players:
        set_active(operator, player.reviewer, active=False)


def labels_in(path: Path) -> list[LabelLine]:
    return [item[1] for item in read_lines(path, LabelLine) if not isinstance(item, Rejection)]


def _player(operator: Actor, name: str) -> Actor:
    member = enrol(operator, name, [Role.PARALEGAL], secrets.token_urlsafe())
    return Actor.person(member, simulated=True)


def _play(operator: Actor, line: LabelLine, parts: list[tuple[Actor, Script]]) -> None:
    """Each player answers the case independently, as in a calibration round."""
    record = Record.objects.get(project=operator.project, key=line.record)
    spans = tuple(filter(None, (locate(record.text, each) for each in line.evidence)))
    labelled = Statement(
        (line.label,) if line.label else line.allowed,
        spans=spans,
        found_nothing=not spans,
        note=line.rationale,
    )
    case = (record.pk, line.field)
    ask_everyone(operator, CaseFiles(operator, [record.pk]), [case], [p.reviewer for p, _ in parts])
    for player, script in parts:
        sitting = leasing.sit(player, Lane.REVIEW, among=Q(record=record, field=line.field))
        reviewing.answer_without_reveal(player, sitting.slots[0].question, script(labelled))
