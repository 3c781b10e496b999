"""What Home suggests."""

from collections.abc import Iterator

from django.template.defaultfilters import pluralize

from metis_review.accounts.actor import Actor
from metis_review.escalations.access import in_sight
from metis_review.escalations.queries import OPEN, UNDER_WAY, inquiries, latest_inquiries
from metis_review.pages.gate import url_for
from metis_review.pages.steps import Step
from metis_review.rules.escalation.terms import DEFECTIVE, Hold, Stage


def to_sign(actor: Actor) -> Iterator[Step]:
    if count := inquiries(actor.project_id).filter(stage=Stage.SIGNATURE).count():
        yield Step(
            f"{count} escalation{pluralize(count)} to sign",
            "The evidence is complete, and only an attorney may accept what it shows.",
            "Read",
            url_for(actor, "escalations", stage=Stage.SIGNATURE),
        )
    held = inquiries(actor.project_id).filter(hold=Hold.TOO_FEW).order_by("-candidate", "id")
    if shown := [each for each in in_sight(actor, held) if each.is_confirmed_on_too_few]:
        yield Step(
            f"{len(shown)} escalation{pluralize(len(shown))} that you can end",
            "Each has confirmed a defect, and has too few records to show how far it reaches.",
            "Read",
            url_for(actor, "escalation", shown[0].pk),
        )


def to_repair(actor: Actor) -> Iterator[Step]:
    if count := latest_inquiries(actor.project_id).filter(stage__in=DEFECTIVE).count():
        yield Step(
            f"{count} confirmed defect{pluralize(count)}",
            "See what sets each one off, and propose a repair.",
            "Open",
            url_for(actor, "failures"),
        )
    elif count := latest_inquiries(actor.project_id).filter(UNDER_WAY).count():
        yield Step(
            f"{count} escalation{pluralize(count)} under way",
            "See what is being looked into, and what has been found so far.",
            "Follow",
            url_for(actor, "escalations"),
        )


def history_touched(actor: Actor) -> Iterator[Step]:
    """The warning: a version has yet to answer for a tag that was severe or recurrent."""
    touching = latest_inquiries(actor.project_id).filter(OPEN, folded__history=True)
    if newest := touching.order_by("-candidate").first():
        tags = touching.filter(candidate=newest.candidate).values_list("escalation__tag", flat=True)
        yield Step(
            f"{newest.candidate.name} touches a failure with history: {', '.join(sorted({*tags}))}",
            "It has to be replayed on real records, and reviewed, before any release.",
            "See",
            url_for(actor, "escalations", version=newest.candidate.name),
        )
