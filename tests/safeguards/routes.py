"""Every page that the server has, found in its URL patterns, and a project that fills them in."""

from contextlib import contextmanager
from dataclasses import dataclass

import pytest
from django.apps import apps
from django.db import transaction
from django.urls import URLResolver, get_resolver, reverse

from metis_review.accounts.invitations import invite
from metis_review.administration.walls import screen
from metis_review.gold.actions.freezing import take_snapshot
from metis_review.records.models import InMatter
from metis_review.rules.authority import Role
from metis_review.runs.actions.running import start_run
from tests import admitting
from tests.api.calling import Program
from tests.escalations import scene as escalating
from tests.firm import FIELD, Firm
from tests.intake.sending import Sender
from tests.machines import add_candidate, saying
from tests.trials import registering as trials

# A parameter `thing_id` means a row of the model `Thing`. These are the exceptions.
MODELS = {
    "batch_id": "admission.Batch",
    "drawn_id": "audits.DrawnCase",
    "machine_id": "runs.Candidate",
    "member_id": "accounts.Membership",
}
VALUES = {"field": FIELD, "number": 1, "kind": "records", "name": "negation"}
PATHS_TO_PROJECT = (
    "project",
    "member__project",
    "escalation__project",
    "labelling__project",
    "candidate__project",
)


@dataclass(frozen=True)
class Route:
    name: str
    view: object
    parameters: tuple[str, ...]

    def __str__(self):
        return self.name or self.view.__name__

    @property
    def in_project(self):
        return "project" in self.parameters


def _routes(patterns, parameters=()):
    for each in patterns:
        names = (*parameters, *each.pattern.regex.groupindex)
        if isinstance(each, URLResolver):
            yield from _routes(each.url_patterns, names)
        else:
            yield Route(each.name, each.callback, names)


ROUTES = list(_routes(get_resolver().url_patterns))
PAGES = [route for route in ROUTES if route.in_project]


class Scene:
    """A project in which there is one of everything that an address can name."""

    def __init__(self):
        firm = self.firm = Firm()
        admitting.release(firm)
        admitting.go_live(firm, 4)
        admitting.audit(firm, 2)
        escalating.confirmed(firm)
        firm.set_policy(second_opinion_share=0, escalations_at_once=0)
        firm.ask("decided", "open")
        firm.answer("paralegal", "supported", key="decided")
        take_snapshot(firm.actor("attorney"), "First")
        start_run(
            firm.operator,
            add_candidate(firm, saying(), "runs-here"),
            cases=[(firm.record("open").pk, FIELD)],
        )
        Sender(firm, "developer").send({"a.jsonl": b'{"id": "up", "text": "An upload."}'})
        form = {"candidate": "agent", "percent": 20, "minutes": 3, "seed": 0}
        firm.client("developer").post(firm.url("new_study"), form)
        trials.abandoned(firm)
        invite(firm.actor("admin"), "A newcomer", [Role.PARALEGAL])
        screen(firm.operator, firm.member("paralegal-3"), "open", "Why.")
        Program(firm, "developer")
        firm.work()
        self._record, self._rows = firm.record("decided"), {}

    @contextmanager
    def about(self, record):
        """In this block, an address names this record and its rows wherever it has any."""
        usual, self._record, self._rows = (self._record, self._rows), record, {}
        yield
        self._record, self._rows = usual

    def row(self, parameter):
        if parameter not in self._rows:
            self._rows[parameter] = self._find(parameter)
        return self._rows[parameter]

    def arguments(self, parameters):
        named = (name for name in parameters if name != "project")
        return {name: VALUES[name] if name in VALUES else self.row(name).pk for name in named}

    def url(self, route, firm=None):
        project = {"project": (firm or self.firm).slug}
        return reverse(route.name, kwargs=project | self.arguments(route.parameters))

    def names_a_matter(self, route):
        ids = (name for name in route.parameters if name.endswith("_id"))
        return any(name == "matter_id" or isinstance(self.row(name), InMatter) for name in ids)

    def _find(self, parameter):
        if parameter == "record_id":
            return self._record
        noun = parameter.removesuffix("_id").replace("_", "")
        models = [each for each in apps.get_models() if each._meta.model_name == noun]
        if parameter in MODELS:
            models = [apps.get_model(MODELS[parameter])]
        if len(models) != 1:
            pytest.fail(f"Say what “{parameter}” means, in MODELS or VALUES in {__file__}.")
        (model,) = models
        columns = {field.name for field in model._meta.fields}
        path = next((p for p in PATHS_TO_PROJECT if p.partition("__")[0] in columns), "project_id")
        rows = model._default_manager.filter(**{path: self.firm.project.pk}).order_by("pk")
        row = ("record" in columns and rows.filter(record=self._record).last()) or rows.last()
        return row or pytest.fail(f"Make a {model.__name__} in Scene, in {__file__}.")


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def send(client, method, url, **options):
    """The response, with its whole body as `body`."""
    response = (
        client.generic(method, url, **options) if method != "POST" else client.post(url, **options)
    )
    response.body = response.getvalue().decode(errors="replace")
    return response
