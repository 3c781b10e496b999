from django.db.models import QuerySet

from metis_review.accounts.actor import Actor
from metis_review.errors import BadInputError
from metis_review.rubrics.models import RubricVersion
from pipeline.rubric import Field, Rubric


def current_rubric(actor: Actor) -> RubricVersion:
    return actor.in_force(RubricVersion)


def rubric_versions(actor: Actor) -> QuerySet[RubricVersion]:
    """Newest first."""
    return RubricVersion.objects.filter(project=actor.project).order_by("-number")


def field_names(actor: Actor) -> dict[str, str]:
    return {field.id: field.name for field in current_rubric(actor).rubric.fields}


def field_named(rubric: Rubric, name: str) -> Field:
    """The field that a person or a file means, in any letter case."""
    for spelling in (str, str.casefold):
        for field in rubric.fields:
            if spelling(field.id) == spelling(name):
                return field
    known = ", ".join(field.id for field in rubric.fields[:20])
    raise BadInputError(f"The rubric has no field “{name}”. Its fields are {known}.")
