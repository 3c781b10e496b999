"""What is blocked. Every hold names its cause, who can lift it, and where."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.template.defaultfilters import pluralize
from django.utils import timezone

from metis_review.accounts.actor import Actor
from metis_review.escalations import wording
from metis_review.escalations.queries import inquiries
from metis_review.pages.gate import url_for
from metis_review.pages.paging import MOST_COUNTED
from metis_review.releases.attention import blocked
from metis_review.reviews.models import Lane, Slot
from metis_review.reviews.queries import open_questions
from metis_review.reviews.routing import team_grants
from metis_review.reviews.stranded import Cause, Stranded, stranded
from metis_review.rubrics.queries import current_rubric
from metis_review.rules.authority import Action, grant_for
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
    """The project's, whoever asks. They give counts, and never name a case."""
    system = Actor.system(actor.project)
    return [
        hold
        for find in (_escalations, _no_reviewer, _waiting, _machines, _releases)
        for hold in find(system)
    ]


def who_can(actor: Actor, action: Action) -> list[str]:
    grants = actor.remember("team grants", lambda: team_grants(actor))
    return [member.user.username for member, held in grants.items() if grant_for(held, action)]


def describe(actor: Actor, group: Stranded) -> str:
    field = current_rubric(actor).rubric.field(group.field).name
    return f"{_questions(group.questions)} on “{field}”, of {group.severity} severity"


def _escalations(actor: Actor) -> Iterator[Hold]:
    """Those that wait for a rule or a reviewer are covered by the holds on their questions."""
    held = list(inquiries(actor.project_id).exclude(hold="").order_by("-candidate", "id"))
    for cause, remedy in wording.REMEDIES.items():
        alike = [each for each in held if cause in each.state.holds]
        if alike and not remedy.page:
            first, others = alike[0], len(alike) - 1
            field = current_rubric(actor).rubric.field(first.escalation.field).name
            what = f"The escalation on “{field}: {first.escalation.tag}” in {first.candidate.name}"
            more = f" The same holds {others:,} other{pluralize(others)}." if others else ""
            url = url_for(actor, "escalation", first.pk)
            yield Hold(cause, f"{what} {remedy.what}.{more}", remedy.how, remedy.lifted_by, url)


def _no_reviewer(actor: Actor) -> Iterator[Hold]:
    groups = stranded(actor)
    for cause, duty in dict.fromkeys((group.cause, group.duty) for group in groups):
        alike = [group for group in groups if (group.cause, group.duty) == (cause, duty)]
        where = "; ".join(describe(actor, group) for group in alike[:3])
        rest = sum(group.questions for group in alike[3:])
        yield Hold(
            "no qualified reviewer",
            f"Nobody may {duty.phrase}: {where}{f'; and {rest:,} more' if rest else ''}.",
            REMEDIES[cause],
            Action.MANAGE_PEOPLE,
            url_for(actor, "authority"),
        )


def _waiting(actor: Actor) -> Iterator[Hold]:
    unclear = Slot.objects.filter(project=actor.project, lane=Lane.BOUNDARY)
    if count := unclear[:MOST_COUNTED].count():
        yield Hold(
            "boundary unresolved",
            f"The rubric is unclear on {_questions(count)}.",
            "Word a rule, or decide without one.",
            Action.SET_BOUNDARY,
            url_for(actor, "boundaries"),
        )
    if count := open_questions(actor).filter(due_at__lt=timezone.now())[:MOST_COUNTED].count():
        yield Hold(
            "review overdue",
            f"The due date has passed on {_questions(count)}.",
            "Answer what is required. It comes first in the queue.",
            Action.VERIFY,
            url_for(actor, "inbox"),
        )


def _machines(actor: Actor) -> Iterator[Hold]:
    for run in project_runs(actor).filter(state=Run.State.HELD).order_by("id"):
        what = f"The run in which {run.title} has stopped."
        yield Hold("run held", what, run.held_because, Action.RUN, url_for(actor, "run", run.pk))
    if errors := sorted(set(failed(actor.project_id).values_list("error", flat=True))):
        yield Hold(
            "work failed",
            f"The worker gave up on some work: {'; '.join(errors[:3])}",
            "Mend the cause, then have it tried again.",
            Action.RUN,
            url_for(actor, "background_work"),
        )


def _releases(actor: Actor) -> Iterator[Hold]:
    return (Hold(*each) for each in blocked(actor))


def _questions(count: int) -> str:
    return f"{count:,}{'+' * (count == MOST_COUNTED)} question{pluralize(count)}"
