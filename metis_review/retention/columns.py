"""What a purge does with every column that can hold words. A test fails on one that is missing.

A column with `choices` holds only our own words, and needs no entry. In a table with a `matter`,
a column that is not named here is blanked, so that an oversight errs towards erasing.
"""

from dataclasses import dataclass, field

from django.db import connection
from django.db.models import Model

from metis_review.retention.erasers import (
    Eraser,
    blank,
    notice,
    numbered,
    unless_a_label,
    without_details,
    without_words,
)


@dataclass(frozen=True)
class Table:
    kept: str = ""  # names, with spaces between
    blanked: str = ""
    erased: dict[str, Eraser] = field(default_factory=dict)
    elsewhere: str = ""  # the rows name no matter, so retention/traces.py erases these
    deleted: bool = False  # the matter's rows go whole


DELETED = Table(deleted=True)
RULING: dict[str, Eraser] = {"allowed": unless_a_label, "rationale": notice}

# Kept: ids from the rubric, our own vocabulary, digests, counts, and why a person took a step.
OF_A_MATTER = {
    "audits.blindanswer": Table(
        "field source response", "evidence note", {"values": unless_a_label}
    ),
    "audits.drawncase": Table("field stratum duty", "passages"),
    "audits.unfinished": DELETED,
    "decisions.decision": Table(
        "field jurisdiction rules tags severity",
        "evidence rejected_interpretation prohibited_inference unresolved_facts follow_up_tests",
        RULING,
    ),
    "escalations.exhibit": Table("field part"),
    "escalations.incident": Table(
        "field severity", erased={"description": notice, "answer": unless_a_label}
    ),
    "gold.goldversion": Table(
        "field jurisdiction", "evidence metadata", RULING | {"reason": notice}
    ),
    "gold.modellabel": Table("field", "evidence metadata", RULING),
    "priorities.priority": DELETED,
    "records.band": DELETED,
    "records.original": DELETED,
    "records.record": Table(
        "doc_type jurisdiction",
        "title source metadata date page_starts scanned_pages",
        {"key": numbered, "text": notice},
    ),
    "records.tie": Table("name"),  # other matters share it
    "records.wall": Table("reason"),
    "records.wallchange": Table("reason"),
    "retention.retentionchange": Table("reason"),
    "reviews.draft": DELETED,
    "reviews.embargo": Table("field"),
    "reviews.exposure": Table("field"),
    "reviews.judgment": Table(
        "field duty role decides_up_to response",
        "evidence findings",
        {"values": unless_a_label, "note": notice, "change_reason": notice},
    ),
    "reviews.postponement": DELETED,
    "reviews.question": Table(
        "field first_duty rule severity tags", "passages note waits_because dispute"
    ),
    "reviews.slot": DELETED,
    "runs.attempt": Table(
        "field outcome status rule",
        "evidence retrieved trajectory metadata",
        {"label": unless_a_label, "rationale": notice},
    ),
    "runs.inspection": Table("field", erased={"results": without_details}),
    "runs.preference": Table("field winner", "showings"),
    "runs.rating": Table("field criterion verdict", "evidence metadata", {"reason": notice}),
    "runs.signal": Table("field kind source tags severity", erased={"detail": notice}),
    "trials.trialcase": Table(
        "field arm shares", erased={"answer": unless_a_label, "known": without_words}
    ),
    "variants.variant": Table(
        "fields steps tags effect validity", "note decisive", {"inherited": unless_a_label}
    ),
}

OF_NO_MATTER = {
    "accounts.authorityversion": Table("content reason"),
    "accounts.invitation": Table("token_digest invitee email roles"),
    "accounts.membership": Table("roles"),
    "accounts.policyversion": Table("content reason"),
    "accounts.project": Table("slug name"),
    "accounts.reading": Table("how"),
    "accounts.user": Table("password username first_name last_name email"),
    "admission.batch": Table("attestation"),
    "admission.event": Table("reason"),
    "admission.plan": Table("content"),
    "admission.scoring": Table("content"),
    "api.token": Table("name secret_digest ending scopes"),
    "audits.auditresult": Table("content"),
    "audits.frame": Table("strata cases_digest"),
    "escalations.disposition": Table("end basis reason"),
    "escalations.envelope": Table("content"),
    "escalations.escalation": Table("field tag frame"),
    "escalations.inquiry": Table("folded stage hold severity searched detail"),
    "escalations.repair": Table("description what_changed"),
    "escalations.step": Table("content"),
    "gold.labelimport": Table("source"),
    "gold.recheck": Table("fields answers words rule"),  # part of a rule
    "gold.snapshot": Table("name reason"),
    "gold.tally": Table("scores"),
    "intake.upload": Table("sealing choices", elsewhere="name sheet contents problem report"),
    "intake.uploadedfile": Table(elsewhere="path stored_as"),
    "ledger.chaincheck": Table("problems against checkpoint"),
    "ledger.entry": Table("action subject_type facts covers previous hash"),
    "ledger.erasure": Table("table envelope"),
    "priorities.reordering": Table("candidate"),
    "records.matter": Table("key plain_key"),  # so that the log can say what was destroyed
    "records.sealing": Table("attestation"),
    "releases.evidence": Table("key content"),
    "releases.manifest": Table("envelope exhibits public_key key_id"),
    "releases.notice": Table("key content"),
    "releases.plandraft": Table("content"),
    "releases.revocation": Table("reason"),
    "releases.signoff": Table("subject"),
    "rubrics.rubricversion": Table("reason same_meaning", elsewhere="content"),
    "runs.candidate": Table("name config config_digest upload"),
    "runs.judge": Table("name config config_digest"),
    "runs.run": Table("cases held_because results"),
    "study.study": Table("candidate settings folder_name folder history refusal result"),
    "trials.assignment": Table("arms"),
    "trials.progress": Table("cut_short abandoned_because compute_seconds"),
    "trials.trial": Table("content"),
    "trials.trialresult": Table("content"),
    "variants.approval": Table("step reason"),
    "work.heartbeat": Table("name"),
    "work.owedwork": Table("kind ids", elsewhere="error"),
}


def is_of_a_matter(model: type[Model]) -> bool:
    return any(each.attname == "matter_id" for each in model._meta.concrete_fields)


def wordy_columns(model: type[Model]) -> set[str]:
    return {
        each.name
        for each in model._meta.concrete_fields
        if not (each.choices or each.generated)
        and (each.db_type(connection) or "").startswith(("text", "varchar", "json", "bytea"))
    }


def declared_for(model: type[Model]) -> Table:
    tables = OF_A_MATTER if is_of_a_matter(model) else OF_NO_MATTER
    return tables.get(model._meta.label_lower, Table())


def erasers_for(model: type[Model]) -> dict[str, Eraser]:
    table = declared_for(model)
    to_blank = {*wordy_columns(model), *table.blanked.split()} - set(table.kept.split())
    return dict.fromkeys(to_blank, blank) | table.erased
