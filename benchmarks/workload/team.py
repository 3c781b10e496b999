"""The five of them, a day at a time. They never change the policy or the authority matrix."""

from datetime import timedelta

from benchmarks.workload.contracts import RIGHTS, RUBRIC
from benchmarks.workload.reviewers import Attorney, Paralegal
from benchmarks.workload.world import MISTAKES
from metis_review.admission import queries as admitted
from metis_review.admission.actions import admitting, batching, exchanging
from metis_review.admission.terms import Terms
from metis_review.audits.queries import progress
from metis_review.escalations.actions.directing import propose_repair
from metis_review.escalations.exports import needed_records
from metis_review.escalations.queries import latest_inquiries
from metis_review.formats.lines import OutputLine, RatingLine
from metis_review.priorities.actions import owe_reorderings
from metis_review.records.models import Partition
from metis_review.releases.actions import deploying, planning, signing
from metis_review.releases.checking import DevelopmentCheck, ReleaseCheck
from metis_review.releases.evaluator import up_to_date_gates
from metis_review.releases.suite import unanswered_gold
from metis_review.reviews.queries import open_questions
from metis_review.rules.escalation.terms import DEFECTIVE
from metis_review.rules.gates import Result, verdict
from metis_review.rules.policy import Policy
from metis_review.runs.access import access_candidate
from metis_review.runs.actions.importing import import_outputs, import_ratings
from metis_review.workflows.asking import recheck_broken
from tests.firm import Firm, lines

SEALED = 80
SITTING = 10  # questions that a person answers before the worker is let catch up
RELEASE_MINUTES = 20  # of the attorney's, to read a plan or a release before signing it


class Team:
    def __init__(self, world, clock):
        self.world, self.clock, self.firm = world, clock, Firm(RUBRIC)
        self.firm.set_policy(**dict(Policy()))
        self.attorney = Attorney(self.firm, world, "attorney")
        self.paralegals = [
            Paralegal(self.firm, world, "paralegal"),
            Paralegal(self.firm, world, "paralegal-2", "admin", "custodian"),
        ]
        self.reviewers = [*self.paralegals, self.attorney]
        self.developer, self.second_developer = map(self.firm.actor, ("developer", "developer-2"))
        self.versions, self.nomination, self.uncommitted = [], None, None
        contracts = list(world.contracts.values())
        self.development = contracts[SEALED:]
        self.firm.add_records(*(c.line for c in contracts[:SEALED]), partition=Partition.SEALED)
        self.firm.add_records(*(c.line for c in self.development))

    def bring_out(self, name):
        """The first version is the one in use. Each later one is proposed as a repair."""
        cases = [(contract.key, field) for contract in self.development for field in RIGHTS]
        outputs = self._import(name, cases)
        self.versions.append(version := access_candidate(self.developer, name))
        ratings = lines(RatingLine, map(self.world.rating, outputs))
        import_ratings(self.developer, ratings, version, "simulated-judge")
        if len(self.versions) == 1:
            deploying.declare_incumbent(self.attorney.actor, version)
        aimed_at = {(field, tag) for (field, _), (_, tag) in MISTAKES.items()}
        for failed in list(latest_inquiries(self.firm.project.pk).filter(stage__in=DEFECTIVE)):
            if (failed.escalation.field, failed.escalation.tag) in aimed_at:
                said = "Simulated: it makes this mistake less often."
                propose_repair(self.developer, failed.escalation, version, said, what_changed=said)
        self.let_the_worker_catch_up()

    def work_a_day(self):
        self.run_what_is_needed()
        for person in self.reviewers:
            person.begin_day()
        while True:
            busy = [self._sit(person, person.work) for person in self.reviewers]
            idle = all(person.has_time for person in self.paralegals)
            left_over = self.attorney.take_what_is_left if idle else self.attorney.answer
            if not (any(busy) or self._sit(self.attorney, left_over)):
                return
            self.clock.shift(timedelta(minutes=30))
            self.let_the_worker_catch_up()

    def gates(self):
        """The newest version's release check once it is nominated, and until then gates 1 and 2."""
        self._run_the_regression_gold()
        newest = self.versions[-1]
        if self.nomination is None:
            self._recheck_what_broke(newest)
        return up_to_date_gates(self.firm.operator, newest, development=self.nomination is None)

    def move_the_release_on(self):
        if self.nomination is None:
            if verdict(self.gates()) is Result.PASS:
                self._have_a_batch_labelled()
            return
        if self.uncommitted:
            labelled = progress(self.uncommitted.labelling)
            if labelled.settled < labelled.asked:
                return
            self._commit_the_batch()
        self.gates()
        check = ReleaseCheck(self.firm.operator, self.nomination)
        if check.may_be_signed:
            signing.sign_off(self.attorney.actor, self.nomination, check.subject)
            self.attorney.spent["admission"] += RELEASE_MINUTES
            self.let_the_worker_catch_up()

    @property
    def was_scored(self):
        return admitted.admissions(self.firm.operator).filter(scorings__isnull=False).exists()

    def let_the_worker_catch_up(self):
        self.firm.work()
        # The order is slow to work out, and matters only once little that is required is left.
        if open_questions(self.developer).filter(due_at__isnull=False).count() < SITTING:
            owe_reorderings()
            self.firm.work()

    def _sit(self, person, do_one_thing):
        done = 0
        while done < SITTING and person.has_time and do_one_thing():
            done += 1
        person.get_up()
        return done > 0

    def _recheck_what_broke(self, version):
        """Whenever the development check offers to."""
        up_to_date_gates(self.firm.operator, version, development=True)
        recheck_broken(self.developer, DevelopmentCheck(self.developer, version).regression)

    def _have_a_batch_labelled(self):
        """Before its commitment: once the custodian carries answers, they are no longer blind."""
        draft, custodian = planning.draft_plan(self.developer, Terms()), self.paralegals[1].actor
        planning.register_plan(self.attorney.actor, draft.digest)
        self.attorney.spent["admission"] += RELEASE_MINUTES
        self.nomination = planning.nominate(self.developer, self.versions[-1])
        batch = batching.form_batch(custodian, draft.terms.matters, "Simulated: nobody has.")
        everyone = [person.member.user_id for person in self.reviewers]
        batching.assign(custodian, batch, everyone, ask_now=True)
        for person in self.reviewers:
            person.has_a_batch = True
        self.uncommitted = batch

    def _commit_the_batch(self):
        custodian, batch, self.uncommitted = self.paralegals[1].actor, self.uncommitted, None
        admission = admitting.commit(custodian, batch, self.nomination)
        keys = [row["id"] for row in exchanging.export_inputs(custodian, admission)]
        for version in admission.versions:
            given = (self.world.output(version.name, key, f) for key in keys for f in RIGHTS)
            exchanging.import_answers(custodian, admission, version, lines(OutputLine, given))
        self.let_the_worker_catch_up()

    def run_what_is_needed(self):
        """Once a day, a developer answers what the escalations have exported."""
        for version in self.versions:
            self._import(version.name, _cases(needed_records(self.second_developer, version)))
        self.let_the_worker_catch_up()

    def _run_the_regression_gold(self):
        for version in (self.versions[0], self.versions[-1]):
            self._import(version.name, sorted(_cases(unanswered_gold(self.developer, version))))
        self.firm.work()

    def _import(self, name, cases):
        outputs = [self.world.output(name, *case) for case in cases]
        if outputs:
            import_outputs(self.second_developer, lines(OutputLine, outputs), name)
        return outputs


def _cases(records):
    return [(row["id"], field) for row in records for field in row["fields"]]
