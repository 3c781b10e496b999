"""A project made in the browser, by someone who may be alone in it for a while."""

from functools import cache
from itertools import chain, count
from pathlib import Path

from django.utils.text import slugify

from metis_review.accounts.access import may_found_projects
from metis_review.accounts.actions import LONGEST_SLUG, open_project, set_authority, set_roles
from metis_review.accounts.actor import Actor
from metis_review.accounts.models import Project, User
from metis_review.errors import NotAllowedError
from metis_review.formats.settings import read_yaml
from metis_review.ledger.recording import action, record
from metis_review.rubrics.actions import adopt_first_rubric
from metis_review.rules.authority import Action, Grant, Role
from metis_review.workflows.projects import register_local_machines
from pipeline.rubric import Rubric

ONLY_ADMINS = "Only the admin of a project can start another. Ask one to start it and invite you."


@cache
def rubric_templates() -> dict[str, Rubric]:
    paths = sorted(Path(__file__).with_name("rubric_templates").glob("*.yaml"))
    return {path.stem: read_yaml(path, Rubric.model_validate) for path in paths}


@action
def found_project(user: User, name: str, rubric: Rubric, role: Role) -> Actor:
    """A reviewer also becomes the custodian, and may run candidates without being a developer."""
    if not may_found_projects(user):
        raise NotAllowedError(ONLY_ADMINS)
    system = open_project(_free_slug(name), name, by=Actor.system)
    register_local_machines(system)
    reviews = role != Role.DEVELOPER
    member = set_roles(system, user, [Role.ADMIN, role, *([Role.CUSTODIAN] if reviews else [])])
    if reviews:
        grants = [*system.authority.grants, Grant(person=user.pk, action=Action.RUN)]
        set_authority(system, grants, "The founder may run candidates, to begin alone.")
    founder = Actor.person(member)
    adopt_first_rubric(founder, rubric.model_copy(update={"name": name}))
    record(founder, "project.founded", founder.project)
    return founder


def _free_slug(name: str) -> str:
    stem = slugify(name)[: LONGEST_SLUG - 5].strip("-") or "project"
    taken = set(Project.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
    spellings = chain([stem], (f"{stem}-{number}" for number in count(2)))
    return next(slug for slug in spellings if slug not in taken)
