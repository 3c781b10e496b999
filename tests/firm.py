"""A project and its team. Tests reach every state through the real actions."""

import secrets

from django.db.models import Q
from django.test import Client

from metis_review.accounts.actions import enrol, set_authority, set_policy
from metis_review.accounts.actor import Actor
from metis_review.accounts.models import Membership
from metis_review.escalations.actions.waking import wake
from metis_review.formats.lines import LabelLine, OutputLine, RatingLine, RecordLine
from metis_review.gold.actions.importing import import_labels
from metis_review.gold.models import MadeBy
from metis_review.jobs.handlers import HANDLERS
from metis_review.pages.gate import url_for
from metis_review.records.actions import import_records
from metis_review.records.models import Partition, Record
from metis_review.reports.export_rows import Selection
from metis_review.reports.exports import export
from metis_review.reviews.actions import leasing
from metis_review.reviews.models import Lane, Question
from metis_review.reviews.statements import Statement
from metis_review.rules.authority import Role
from metis_review.rules.policy import Policy
from metis_review.rules.settlement import Response
from metis_review.runs.access import access_candidate
from metis_review.runs.actions.importing import import_outputs, import_ratings
from metis_review.work.queries import outstanding
from metis_review.workflows import reviewing
from metis_review.workflows.projects import create_project
from pipeline.rubric import Rubric

PASSWORD = "correct horse battery"
FIELD = "delivered"
RUBRIC = {
    "name": "Notices",
    "fields": [
        {"id": FIELD, "title": "Delivery", "claim": "Notice was delivered."},
        {"id": "written", "title": "Form", "claim": "The notice was in writing."},
    ],
    "rules": [
        {
            "id": "silence",
            "text": "Silence is not a denial.",
            "tags": ["missingness"],
            "severity": "high",
            "check": {"when": "none-stated", "label": "insufficient"},
        }
    ],
}


def text_of(key):
    return (
        f"File {key} concerns a lease. The Landlord wrote a notice to quit. "
        "A courier delivered the notice on 3 May. The Tenant stayed on. "
        "Rent fell due in June. The hearing was in July. Costs were reserved."
    )


def lines(kind, rows):
    return [(f"line {n}", kind.model_validate(row)) for n, row in enumerate(rows, start=1)]


class Firm:
    """People are named by role, with any suffix: "paralegal", "paralegal-2", "attorney"."""

    def __init__(self, rubric=RUBRIC):
        self.slug = f"firm-{secrets.token_hex(4)}"
        self.project = create_project(self.slug, Rubric.model_validate(rubric)).project
        self._members = {}
        self.set_policy(second_opinion_share=0, escalations_at_once=0)

    @property
    def operator(self):
        return Actor.operator(self.project)

    def username(self, name):
        return f"{name}.{self.slug}"

    def member(self, name, *more_roles):
        """Joins the project on first mention."""
        if name not in self._members or more_roles:
            roles = [Role(role) for role in (name.split("-")[0], *more_roles)]
            self._members[name] = enrol(self.operator, self.username(name), roles, PASSWORD).pk
        return Membership.objects.get(pk=self._members[name])

    def actor(self, name):
        return Actor.person(self.member(name))

    def client(self, name):
        client = Client()
        client.force_login(self.member(name).user)
        return client

    def sign_in(self, page, name):
        self.member(name)
        page.goto("/accounts/login/")
        page.fill("[name=login]", self.username(name))
        page.fill("[name=password]", PASSWORD)
        page.keyboard.press("Enter")
        page.wait_for_url(self.url("home"))
        return page

    def url(self, name, *args, **query):
        return url_for(self.operator, name, *args, **query)

    def set_policy(self, **changes):
        set_policy(self.operator, Policy(**dict(self.operator.policy) | changes), "For a test.")

    def set_severity(self, tag, severity):
        tags = dict(self.operator.policy.tags)
        tags[tag] = tags[tag]._replace(severity=severity)
        self.set_policy(failure_tags=[each.line for each in tags.values()])

    def set_grants(self, keep=lambda grant: True, add=()):
        kept = filter(keep, self.operator.authority.grants)
        set_authority(self.operator, [*kept, *add], "For a test.")

    def add_records(self, *records, partition=Partition.DEVELOPMENT):
        """Each is an id, or a line of a records file."""
        rows = [{"id": r, "text": text_of(r)} if isinstance(r, str) else r for r in records]
        return import_records(self.operator, lines(RecordLine, rows), partition)

    def add_outputs(self, *rows, candidate="agent"):
        rows = [{"field": FIELD} | row for row in rows]
        return import_outputs(self.operator, lines(OutputLine, rows), candidate)

    def add_ratings(self, *rows, candidate="agent", judge="judge"):
        rated = access_candidate(self.operator, candidate)
        rows = [{"field": FIELD} | row for row in rows]
        return import_ratings(self.operator, lines(RatingLine, rows), rated, judge)

    def add_labels(self, *rows, made_by=MadeBy.PEOPLE, **options):
        rows = [{"field": FIELD} | row for row in rows]
        return import_labels(self.operator, lines(LabelLine, rows), made_by, "A test", **options)

    def work(self):
        """Does what the worker owes, in this process. With `live`, use `wait` instead."""
        queue = outstanding(self.project.pk).order_by("background", "id")
        while owed := queue.first() or (wake(self.project.pk) and queue.first()):
            HANDLERS[owed.kind](owed.project_id, **owed.ids)
            owed.delete()

    def wait(self):
        from metis_review.cli.progress import follow

        assert follow(self.operator) == []

    def doubt(self, *keys, label="supported", field=FIELD, **output):
        """Records whose answer a judge rejects. Once the worker has run, each has a question."""
        self.add_records(*(key for key in keys if not self.records(key).exists()))
        self.add_outputs(*({"record": k, "field": field, "label": label} | output for k in keys))
        self.add_ratings(*({"record": k, "field": field, "verdict": "reject"} for k in keys))

    def ask(self, *keys, **output):
        self.doubt(*keys, **output)
        self.work()
        return self.question(keys[0], output.get("field", FIELD))

    def records(self, key):
        return Record.objects.filter(project=self.project, key=key)

    def record(self, key):
        return self.records(key).get()

    def question(self, key, field=FIELD):
        return Question.objects.filter(record=self.record(key), field=field).latest("id")

    def offered(self, name, lane=Lane.REVIEW, key=None):
        """The questions that this person is handed when they open the review screen."""
        among = Q(record__key=key) if key else Q()
        return [slot.question for slot in leasing.sit(self.actor(name), lane, among=among).slots]

    def answer(self, name, *values, then=None, lane=Lane.REVIEW, key=None, **details):
        """Locks and finishes the next question. `then` is the answer after the reveal."""
        question = self.offered(name, lane, key)[0]
        first = statement(question, *values, **details)
        if result := reviewing.lock(self.actor(name), question, first):
            return result
        final = statement(question, then, change_reason="On reflection.") if then else first
        return reviewing.finish(self.actor(name), question, final)

    def export(self, kind, name=None):
        return list(export(self.actor(name) if name else self.operator, kind, Selection()))


def statement(question, *values, **details):
    """Values, or one `Response`. The first passage is the evidence unless something else is."""
    if values and isinstance(values[0], Response):
        return Statement(response=values[0], **{"note": "See the record."} | details)
    evidence = {} if details.get("found_nothing") else {"spans": (question.spans[0],)}
    return Statement(values, **evidence | details)
