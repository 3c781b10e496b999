from collections.abc import Collection

from metis_review.accounts.actions import add_version
from metis_review.accounts.actor import Actor
from metis_review.errors import BadInputError
from metis_review.ledger.recording import action
from metis_review.rubrics.comparison import differs_only_in_words
from metis_review.rubrics.models import RubricVersion
from metis_review.rubrics.queries import current_rubric
from metis_review.rules.authority import Action, Scope
from pipeline.rubric import Rubric


@action
def adopt_first_rubric(actor: Actor, rubric: Rubric) -> RubricVersion:
    """Whoever creates a project words its first rubric, and that one counts as approved."""
    content = RubricVersion.content_of(rubric)
    return add_version(actor, RubricVersion, content, "The first rubric.", based_on=0)


@action
def approve_rubric(
    actor: Actor, rubric: Rubric, reason: str, *, based_on: int, same_meaning: Collection[str] = ()
) -> RubricVersion:
    before = current_rubric(actor).rubric
    check_change(actor, before, rubric)
    for field_id in same_meaning:
        if not differs_only_in_words(before, rubric, field_id):
            raise BadInputError(
                f"More than the wording of “{rubric.field(field_id).name}” has changed: its "
                "answers or rules are not the same ones. Approve it without that statement."
            )
    content = RubricVersion.content_of(rubric)
    return add_version(
        actor, RubricVersion, content, reason, based_on=based_on, same_meaning=sorted(same_meaning)
    )


def check_change(actor: Actor, before: Rubric, rubric: Rubric) -> None:
    actor.require(Action.SET_BOUNDARY)
    if rubric == before:
        raise BadInputError("Nothing has changed, so there is no new version to approve.")
    if gone := {field.id for field in before.fields} - {field.id for field in rubric.fields}:
        raise BadInputError(
            f"The field {', '.join(sorted(gone))} cannot be removed: questions and gold name it."
        )
    for field in rubric.fields:
        if (
            field not in before.fields
            or rubric.rules_for(field.id) != before.rules_for(field.id)
            or rubric.instructions != before.instructions
        ):
            actor.require(Action.SET_BOUNDARY, Scope(field.id))
