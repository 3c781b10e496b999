"""A firm on its way to a release. Every true label is “supported”."""

from metis_review.admission import queries
from metis_review.admission.actions import admitting, batching, exchanging
from metis_review.admission.terms import SliceTerms, Terms
from metis_review.audits.actions import answering, auditing
from metis_review.escalations.actions.waking import wake
from metis_review.formats.lines import LabelLine, OutputLine
from metis_review.records.models import Partition
from metis_review.releases.actions import deploying, planning, signing
from metis_review.releases.checking import ReleaseCheck
from metis_review.releases.evaluator import up_to_date_gates
from metis_review.runs.access import access_candidate
from tests.firm import FIELD, lines

FIELDS = (FIELD, "written")
RIGHT, WRONG = "supported", "insufficient"
MATTERS = 12
TERMS = {"margin": 0.25, "matters": MATTERS, "slices": [SliceTerms(least_matters=5)]}


def records(prefix, count, **columns):
    """Their words differ, so that none is a near copy of a record in another partition."""
    return [
        {"id": key, "text": f"A courier delivered the notice. It names {_words(key)}."} | columns
        for key in (f"{prefix}{number}" for number in range(count))
    ]


def _words(key):
    return " ".join(f"{key}x{number}" for number in range(20))


def cases(rows, wrong=lambda number, field: False):
    return [
        {"record": row["id"], "field": field, "label": WRONG if wrong(number, field) else RIGHT}
        for number, row in enumerate(rows)
        for field in FIELDS
    ]


def settle(firm):
    """Lets the worker and the escalation controller catch up."""
    firm.work()
    while wake(firm.project.pk):
        firm.work()


def version(firm, name="new"):
    return access_candidate(firm.operator, name)


def develop(firm, sealed=MATTERS, **columns):
    """“old” is in use and “new” is its rival. Both get the development gold right."""
    known = records("d", 6)
    firm.add_records(*known)
    firm.add_records(*records("s", sealed, **columns), partition=Partition.SEALED)
    firm.add_labels(*cases(known))
    for name in ("old", "new"):
        firm.add_outputs(*cases(known), candidate=name)
    deploying.declare_incumbent(firm.actor("attorney"), version(firm, "old"))
    settle(firm)


def register(firm, new_budget=None, **terms):
    draft = planning.draft_plan(firm.actor("developer"), Terms(**TERMS | terms), new_budget)
    return planning.register_plan(firm.actor("attorney"), draft.digest)


def nominate(firm, name="new"):
    return planning.nominate(firm.actor("developer"), version(firm, name))


def form_batch(firm, matters=MATTERS, **options):
    return batching.form_batch(firm.actor("custodian"), matters, "Nobody has.", **options)


def commit(firm, name="new", matters=MATTERS):
    return admitting.commit(
        firm.actor("custodian"), form_batch(firm, matters), nominate(firm, name)
    )


def answer_sealed(firm, admission, **wrong):
    """Imports both versions' answers, and gives the batch's records."""
    custodian = firm.actor("custodian")
    rows = list(exchanging.export_inputs(custodian, admission))
    for each in admission.versions:
        given = cases(rows, *filter(None, [wrong.get(each.name)]))
        exchanging.import_answers(custodian, admission, each, lines(OutputLine, given))
    firm.work()
    return rows


def label_sealed(firm, batch, labels):
    exchanging.import_labels(firm.actor("custodian"), batch, lines(LabelLine, labels), "A test")
    firm.work()


def admit(firm, name="new", **wrong):
    admission = commit(firm, name)
    label_sealed(firm, admission.batch, cases(answer_sealed(firm, admission, **wrong)))
    return admission


def check(firm, name="new"):
    return ReleaseCheck(firm.operator, queries.nomination_of(firm.operator, version(firm, name)))


def results(firm, name="new", development=False):
    gates = up_to_date_gates(firm.operator, version(firm, name), development=development)
    return [gate.result for gate in gates]


def sign(firm, name="new"):
    shown = check(firm, name)
    signing.sign_off(firm.actor("attorney"), shown.nomination, shown.subject)


def release(firm, **terms):
    develop(firm)
    register(firm, **terms)
    admit(firm)
    sign(firm)
    firm.work()
    return check(firm)


def go_live(firm, count, wrong=lambda number, field: False, prefix="p", **columns):
    live = records(prefix, count, **columns)
    firm.add_records(*live, partition=Partition.PRODUCTION)
    firm.add_outputs(*cases(live, wrong), candidate="new")


def audit(firm, size, **options):
    started = auditing.start_audit(firm.actor("custodian"), version(firm), size, **options)
    firm.work()
    return started


def label_next(firm, name, answer=RIGHT, grade=""):
    """Answers the next drawn question, and gives what was on the screen."""
    if turn := answering.take_turn(firm.actor(name)):
        typed = {"answer": [answer], "found_nothing": ["on"], "note": ["Read it."]}
        typed["grade"] = [grade]
        answering.answer(firm.actor(name), turn.question.id, typed, as_ruling=bool(turn.peers))
    return turn


def label_all(firm, name="paralegal", answer=RIGHT, grade=""):
    count = 0
    while label_next(firm, name, answer, grade):
        count += 1
    firm.work()
    return count
