"""The top bar's sections and each one's tabs. A person sees those that they may open."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from django.http import HttpRequest

from metis_review.accounts.actor import Actor
from metis_review.pages.gate import url_for
from metis_review.rules.authority import JUDGING, READS_RELEASES, Action

# For each section, its tabs as (label, URL name, any of these actions). A page whose address
# lies under a tab's belongs to that tab.
SECTIONS: dict[str, list[tuple[str, str, set[Action] | frozenset[Action]]]] = {
    "Home": [("Home", "home", set(Action))],
    "Review": [("Review", "review", JUDGING)],
    "Inbox": [
        ("Waiting", "inbox", JUDGING),
        ("Batches", "batches", {Action.APPLY_RULE}),
        ("Disputes", "disputes", {Action.ADJUDICATE}),
        ("Boundaries", "boundaries", {Action.SET_BOUNDARY}),
        ("Calibration", "calibration", JUDGING),
        ("My answers", "history", JUDGING),
    ],
    "Rulings": [
        ("Precedents", "decisions", {Action.READ_DECISIONS}),
        ("Gold", "gold", {Action.READ_DECISIONS}),
        ("Snapshots", "snapshots", {Action.READ_DECISIONS}),
        ("Rubric", "rubric", {Action.READ_DECISIONS, *JUDGING}),
    ],
    "Records": [
        ("Records", "records", {Action.READ_RECORDS}),
        ("Matters", "matters", {Action.READ_RECORDS}),
        ("Import", "uploads", {Action.IMPORT_RECORDS, Action.IMPORT_LABELS, Action.RUN}),
        ("Variants", "variants", {Action.READ_RECORDS}),
        ("Transformations", "transformations", {Action.READ_RECORDS}),
    ],
    "Agent": [
        ("Candidates", "candidates", {Action.READ_RESULTS}),
        ("Runs", "runs", {Action.READ_RESULTS}),
        ("Escalations", "escalations", {Action.READ_RESULTS}),
        ("Failures", "failures", {Action.READ_RESULTS}),
        ("Compare", "compare", {Action.READ_RESULTS}),
        ("Judges", "judges", {Action.READ_RESULTS}),
    ],
    "Queue": [
        ("Order", "queue_order", {Action.READ_RESULTS, Action.MANAGE_POLICY}),
        ("Studies", "studies", {Action.STUDY}),
        ("Trials", "trials", {Action.STUDY, Action.AUDIT}),
        ("Track record", "track_record", {Action.STUDY, Action.AUDIT}),
    ],
    "Release": [
        ("Releases", "releases", set(READS_RELEASES)),
        ("Development check", "development_check", set(READS_RELEASES)),
        ("Plan", "plan", set(READS_RELEASES)),
        ("Custody", "custody", {Action.SEAL}),
        ("Audits", "audits", set(READS_RELEASES)),
    ],
    "Team": [
        ("People", "people", {Action.MANAGE_PEOPLE}),
        ("Figures", "team", {Action.MANAGE_PEOPLE}),
        ("Authority", "authority", {Action.MANAGE_PEOPLE}),
        ("Who could answer?", "who_could_answer", {Action.MANAGE_PEOPLE}),
        ("Ethical walls", "walls", {Action.MANAGE_PEOPLE, Action.SEAL}),
    ],
    "Ledger": [
        ("Ledger", "ledger", {Action.READ_LEDGER}),
        ("Who read what", "readings", {Action.READ_LEDGER, Action.MANAGE_PEOPLE}),
    ],
    "Settings": [
        ("Policy", "policy", {Action.MANAGE_POLICY}),
        ("Providers", "providers", {Action.MANAGE_POLICY}),
        ("Retention", "retention", {Action.MANAGE_POLICY, Action.SEAL}),
        ("Background work", "background_work", {Action.MANAGE_POLICY, Action.RUN}),
        ("Failure tags", "failure_tags", {Action.MANAGE_POLICY}),
    ],
    "Exports": [
        ("Exports", "exports", {Action.READ_RECORDS, Action.READ_RESULTS, Action.READ_DECISIONS}),
        ("API tokens", "tokens", set(Action)),
        ("API reference", "api_reference", set(Action)),
    ],
}


@dataclass
class Link:
    label: str
    url: str
    current: bool = False


def context(request: HttpRequest) -> dict[str, Any]:
    actor = getattr(request, "actor", None)
    return (
        {"actor": actor, "navigation": partial(_navigation, actor, request.path)} if actor else {}
    )


def _navigation(actor: Actor, path: str) -> dict[str, list[Link]]:
    sections = {
        section: [
            Link(label, url_for(actor, name))
            for label, name, needs in tabs
            if actor.actions & needs
        ]
        for section, tabs in SECTIONS.items()
    }
    above = (tab for tabs in sections.values() for tab in tabs if path.startswith(tab.url))
    if closest := max(above, key=lambda tab: len(tab.url), default=None):
        closest.current = True
    return {
        "sections": [
            Link(section, tabs[0].url, closest in tabs)
            for section, tabs in sections.items()
            if tabs
        ],
        "tabs": next((tabs for tabs in sections.values() if closest in tabs and tabs[1:]), []),
    }
