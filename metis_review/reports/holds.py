"""What is blocked. Every hold names its cause, who can lift it, and where."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.template.defaultfilters import pluralize

from metis_review.accounts.actor import Actor
from metis_review.escalations import wording
from metis_review.escalations.access import in_sight
from metis_review.escalations.queries import inquiries
from metis_review.ledger.digests import digest
from metis_review.pages.gate import url_when_shown
from metis_review.pages.paging import MOST_COUNTED
from metis_review.records.access import visible
from metis_review.records.models import Wall
from metis_review.releases.attention import blocked
from metis_review.releases.queries import replaced_versions
from metis_review.reports.figures import Report, figures
from metis_review.reports.team import overdue_questions
from metis_review.reports.who_can import grants_today
from metis_review.reviews.models import Lane, Slot
from metis_review.reviews.stranded import Cause, Stranded, stranded
from metis_review.rubrics.queries import current_rubric
from metis_review.rules.authority import Action
from metis_review.runs.access import project_runs
from metis_review.runs.models import Run
from metis_review.work.queries import failed

REMEDIES = {
    Cause.NO_AUTHORITY: "Grant someone that authority, or invite a person who has it.",
    Cause.NOBODY_LEFT: (
        "Everyone with that authority has already answered, declined or is screened. "
        "Grant it to someone else, or invite another reviewer."
    ),
}


@dataclass(frozen=True)
class Hold:
    cause: str
    what: str
    remedy: str
    lifted_by: Action
    url: str


def holds(actor: Actor) -> list[Hold]:
    """They give counts, never name a case, and leave out what lies behind the reader's walls."""
    finders = (_escalations, _no_reviewer, _waiting, _machines, _releases)
    return [hold for find in finders for hold in find(actor)]


def describe(actor: Actor, group: Stranded) -> str:
    field = current_rubric(actor).rubric.field(group.field).name
    return f"{_questions(group.questions)} on “{field}”, of {group.severity} severity"


def _escalations(actor: Actor) -> Iterator[Hold]:
    """Those that wait for a rule or a reviewer are covered by the holds on their questions."""
    on_hold = inquiries(actor.project_id).exclude(hold="")
    held = list(in_sight(actor, on_hold).order_by("-candidate", "id"))
    replaced = replaced_versions(actor) if held else []
    held = [each for each in held if each.candidate_id not in replaced]
    for cause, remedy in wording.REMEDIES.items():
        alike = [each for each in held if cause in each.state.holds]
        if alike and not remedy.page:
            first, others = alike[0], len(alike) - 1
            field = current_rubric(actor).rubric.field(first.escalation.field).name
            what = f"The escalation on “{field}: {first.escalation.tag}” in {first.candidate.name}"
            more = f" The same holds {others:,} other{pluralize(others)}." if others else ""
            url = url_when_shown(actor, "escalation", first.pk)
            yield Hold(cause, f"{what} {remedy.what}.{more}", remedy.how, remedy.lifted_by, url)


def _no_reviewer(actor: Actor) -> Iterator[Hold]:
    groups = _stranded(actor)
    for cause, duty in dict.fromkeys((group.cause, group.duty) for group in groups):
        alike = [group for group in groups if (group.cause, group.duty) == (cause, duty)]
        where = "; ".join(describe(actor, group) for group in alike[:3])
        rest = sum(group.questions for group in alike[3:])
        yield Hold(
            "no qualified reviewer",
            f"Nobody may {duty.phrase}: {where}{f'; and {rest:,} more' if rest else ''}.",
            REMEDIES[cause],
            Action.MANAGE_PEOPLE,
            url_when_shown(actor, "authority"),
        )


def _stranded(actor: Actor) -> list[Stranded]:
    """While the count of the whole queues is out of date, their heads are read as well."""
    whole = figures(actor, Report.STRANDED, _team_id(actor))
    groups: list[Stranded] = whole.value or []
    if whole.as_of or not whole.ready:
        groups = groups + stranded(actor, grants_today(actor))
    fewest_first = sorted(groups, key=lambda group: group.questions)
    largest = {(each.cause, each.duty, each.field, each.severity): each for each in fewest_first}
    return [largest[kind] for kind in sorted(largest)]


def _team_id(actor: Actor) -> int:
    """It changes with anything that an admin can do to lift that hold."""
    people = [(each.pk, each.in_trial, held) for each, held in grants_today(actor).items()]
    walls = Wall.objects.filter(member__project=actor.project).order_by("id")
    return int(digest([people, list(walls.values_list("pk", flat=True))])[:12], 16)


def _waiting(actor: Actor) -> Iterator[Hold]:
    unclear = visible(actor, Slot.objects.filter(lane=Lane.BOUNDARY))
    if count := unclear[:MOST_COUNTED].count():
        yield Hold(
            "boundary unresolved",
            f"The rubric is unclear on {_questions(count)}.",
            "Word a rule, or decide without one.",
            Action.SET_BOUNDARY,
            url_when_shown(actor, "boundaries"),
        )
    if count := overdue_questions(actor)[:MOST_COUNTED].count():
        yield Hold(
            "review overdue",
            f"The due date has passed on {_questions(count)}.",
            "Answer what is required. It comes first in the queue.",
            Action.VERIFY,
            url_when_shown(actor, "inbox"),
        )


def _machines(actor: Actor) -> Iterator[Hold]:
    for run in project_runs(actor).filter(state=Run.State.HELD).order_by("id"):
        what = f"Run {run.pk} ({run.title}) has stopped. {run.held_because}"
        url = url_when_shown(actor, "run", run.pk)
        yield Hold("run held", what, "Resume it, or cancel it.", Action.RUN, url)
    if errors := sorted(set(failed(actor.project_id).values_list("error", flat=True))):
        yield Hold(
            "work failed",
            f"The worker gave up on some work: {'; '.join(errors[:3])}",
            "Mend the cause, then have it tried again.",
            Action.RUN,
            url_when_shown(actor, "background_work"),
        )


def _releases(actor: Actor) -> Iterator[Hold]:
    return (Hold(*each) for each in blocked(actor))


def _questions(count: int) -> str:
    return f"{count:,}{'+' * (count == MOST_COUNTED)} question{pluralize(count)}"
