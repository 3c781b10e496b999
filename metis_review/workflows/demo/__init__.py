"""A project of fictional matters, in which each role has something real to do."""

from collections.abc import Callable
from dataclasses import dataclass

from django.conf import settings
from django.utils.crypto import salted_hmac

from metis_review.accounts.actions import enrol, set_policy
from metis_review.accounts.actor import Actor
from metis_review.accounts.models import Project, User
from metis_review.assets import ASSETS
from metis_review.errors import BadInputError
from metis_review.formats.lines import RecordLine
from metis_review.formats.reading import read_lines
from metis_review.formats.settings import read_yaml
from metis_review.ledger.recording import action
from metis_review.records.actions import import_records
from metis_review.rules.authority import Role
from metis_review.runs.access import access_candidate
from metis_review.runs.actions.running import start_run
from metis_review.runs.models import Run
from metis_review.workflows.demo.example import answer_variants, stage_example
from metis_review.workflows.demo.releasing import prepare_release
from metis_review.workflows.demo.script import play_once
from metis_review.workflows.projects import create_project
from pipeline.rubric import Rubric

SLUG = "demo"
FIXTURES = ASSETS / "fixtures" / "demo"
LABELS = FIXTURES / "labels.jsonl"
# Few enough questions that one person can follow an escalation to its end in a sitting.
SMALL_POLICY = {"escalations_at_once": 3, "slice_affected": 4, "slice_comparison": 4}

PEOPLE = {
    "paralegal": (Role.PARALEGAL, "Answer questions blind, then see the machine's answer."),
    "second-paralegal": (Role.PARALEGAL, "Give second opinions."),
    "attorney": (Role.ATTORNEY, "Adjudicate disputes and word a rule."),
    "developer": (Role.DEVELOPER, "Follow the run step by step, and try another version."),
    "custodian": (Role.CUSTODIAN, "Draw a sealed batch, and commit it to a candidate."),
    "admin": (Role.ADMIN, "Edit the authority matrix, invite people, see the team's figures."),
    "auditor": (Role.AUDITOR, "Read the decisions and verify the ledger."),
}


@dataclass(frozen=True)
class Account:
    name: str
    purpose: str

    @property
    def password(self) -> str:
        """Derived from this installation's secret, so it can be shown again and not be guessed."""
        return salted_hmac("demo password", self.name, algorithm="sha256").hexdigest()[:14]


def load_demo(wait_for_worker: Callable[[Actor], object]) -> list[Account]:
    """Does whatever an earlier start left undone."""
    if settings.BEYOND_LOOPBACK:
        raise BadInputError(
            "The demo's accounts work only on this machine, and this server can be reached from "
            "others. Unset METIS_URL and METIS_HOSTS, and give the demo its own METIS_HOME."
        )
    accounts = [Account(name, purpose) for name, (_, purpose) in PEOPLE.items()]
    project = Project.objects.filter(slug=SLUG).first()
    operator = Actor.operator(project) if project else _create(accounts)
    stage_example(operator, LABELS, wait_for_worker)
    runs = Run.objects.filter(project=operator.project)
    if not runs.filter(state=Run.State.DONE).exists():
        run = start_run(operator, access_candidate(operator, "local"))
        wait_for_worker(operator)
        run.refresh_from_db()
        if run.state == Run.State.HELD:
            raise BadInputError(f"The demo's agent could not run. {run.held_because}")
    play_once(operator, LABELS)
    answer_variants(operator, LABELS, wait_for_worker)
    return accounts


@action
def _create(accounts: list[Account]) -> Actor:
    if taken := User.objects.filter(username__in=PEOPLE).first():
        raise BadInputError(
            f"This home has an account “{taken.username}”, which the demo would take over. "
            "Set METIS_HOME to another folder for the demo."
        )
    operator = create_project(SLUG, read_yaml(FIXTURES / "rubric.yaml", Rubric.model_validate))
    import_records(operator, read_lines(FIXTURES / "records.jsonl", RecordLine))
    set_policy(operator, operator.policy.model_copy(update=SMALL_POLICY), "Sized for a demo.")
    prepare_release(operator, FIXTURES)
    for account in accounts:
        enrol(operator, account.name, [PEOPLE[account.name][0]], account.password)
    User.objects.filter(username__in=PEOPLE).update(is_demo=True)
    return operator
