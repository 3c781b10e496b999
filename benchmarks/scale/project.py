"""The project that is grown: 1,000 cases, with a release and an audit under way."""

import json

from benchmarks import corpus, projects
from benchmarks.installation import metis
from benchmarks.reviewer import Reviewer, signed_in
from metis_review.home import Home

SLUG = "p"
RECORDS, FIELDS, ANSWERED = 100, 10, 200
IN_PRODUCTION, SEALED = 20, 12
TEAM = {
    "attorney": ["attorney"],
    "developer": ["developer"],
    "overseer": ["admin", "custodian", "auditor"],
}


def make():
    projects.create(SLUG, FIELDS)
    for name, roles in (TEAM | {"first": ["paralegal"]}).items():
        projects.add_user(SLUG, name, *roles)
    records = list(corpus.records(RECORDS + SEALED + 1))  # one more, for the form that batches
    parts = {
        "development": records[: RECORDS - IN_PRODUCTION],
        "production": records[RECORDS - IN_PRODUCTION : RECORDS],
        "sealed": records[RECORDS:],
    }
    for partition, rows in parts.items():
        projects.load(SLUG, "records", rows, "--partition", partition)
    projects.doubt_every_case(SLUG, RECORDS, FIELDS)
    older = corpus.cases(RECORDS, FIELDS, label="insufficient")
    projects.load(SLUG, "outputs", older, "--candidate", "other")
    add_a_candidate_to_run(SLUG)
    wait()
    reviewer = Reviewer(signed_in(Home.current().url, "first"), SLUG)
    for _ in range(ANSWERED):
        reviewer.cycle()
    _admit_and_audit()
    wait()


def wait():
    metis("wait", "--project", SLUG)


def add_a_candidate_to_run(slug):
    replies = {f"f{n}": {"classify": {"label": "supported"}} for n in range(FIELDS)}
    config = projects.scratch("recorded.json")
    config.write_text(
        json.dumps({"backend": "recorded", "critic": "off", "replies": {"*": replies}})
    )
    metis("candidate", "add", "recorded", "--project", slug, "--config", config)


def _admit_and_audit():
    """The release is left unsigned, since until then its page reads the project as it is now."""
    from metis_review.accounts.actor import Actor
    from metis_review.accounts.models import Membership
    from metis_review.admission.actions import admitting, batching, exchanging
    from metis_review.admission.terms import Terms
    from metis_review.audits.actions.auditing import start_audit
    from metis_review.formats.lines import LabelLine, OutputLine
    from metis_review.releases.actions import deploying, planning
    from metis_review.runs.access import access_candidate
    from tests.firm import lines

    attorney, developer, custodian = (
        Actor.person(Membership.objects.get(user__username=name)) for name in TEAM
    )
    agent = access_candidate(developer, "agent")
    deploying.declare_incumbent(attorney, access_candidate(developer, "other"))
    draft = planning.draft_plan(developer, Terms(margin=0.25, matters=SEALED), None)
    planning.register_plan(attorney, draft.digest)
    batch = batching.form_batch(custodian, SEALED, "Nobody has seen them.")
    admission = admitting.commit(custodian, batch, planning.nominate(developer, agent))
    cases = [
        {"record": row["id"], "field": f"f{n}", "label": "supported"}
        for row in exchanging.export_inputs(custodian, admission)
        for n in range(FIELDS)
    ]
    for version in admission.versions:
        exchanging.import_answers(custodian, admission, version, lines(OutputLine, cases))
    wait()
    exchanging.import_labels(custodian, batch, lines(LabelLine, cases), "Made up")
    start_audit(custodian, agent, 60, strata="field")
