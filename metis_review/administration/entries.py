"""Ledger entries in plain words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from more_itertools import map_reduce

from metis_review.accounts.actor import Actor
from metis_review.accounts.models import AuthorityVersion, PolicyVersion
from metis_review.accounts.queries import usernames
from metis_review.ledger.models import ActorKind, Entry
from metis_review.ledger.queries import kinds_of_object
from metis_review.pages.gate import url_for
from metis_review.records.access import visible
from metis_review.records.models import WallChange
from metis_review.runs.models import Candidate, Judge

# Any other action reads well enough as it is: "records.imported" is "Records imported".
HEADLINES = {
    "attempts.checked": "The agent's answers checked",
    "attempts.stored": "The agent's answers stored",
    "authority.approved": "Authority matrix saved",
    "calibration.closed": "Calibration went on without some answers",
    "case.looked_at": "Closed answers looked at",
    "escalation.stepped": "Escalation moved on",
    "gold.versioned": "Gold label saved",
    "judgment.finished": "Final answer given",
    "judgment.locked": "Blind answer locked",
    "judgment.corrected": "Answer corrected",
    "member.minutes_set": "Weekly minutes set",
    "member.roles_set": "Roles set",
    "policy.approved": "Policy saved",
    "questions.pressed": "Open questions updated with new doubts",
    "retention.held": "Legal hold placed",
    "retention.hold_lifted": "Legal hold lifted",
    "retention.purge_cancelled": "Purge cancelled",
    "retention.purge_ordered": "Purge ordered",
    "retention.purged": "Matter purged",
    "rows.erased": "Text erased by a purge",
    "signals.raised": "Doubts raised about the agent's answers",
    "user.changed": "Account changed",
    "user.created": "Account created",
    "wall.lifted": "Ethical wall lifted",
    "wall.raised": "Person screened from a matter",
}
MACHINES = {ActorKind.OPERATOR.value: "the command line", ActorKind.SYSTEM.value: "the system"}
NOUNS = {"inquiry": "escalation", "escalation": "failure"}  # as their own pages call them
MOST_LISTED = 3
NAMED: dict[str, type[Candidate | Judge]] = {"candidate": Candidate, "judge": Judge}


@dataclass(frozen=True)
class Mention:
    words: str
    url: str = ""


@dataclass(frozen=True)
class Line:
    entry: Entry
    who: str
    headline: str
    mentions: list[Mention]
    reason: str


def headline(action: str) -> str:
    return HEADLINES.get(action) or action.replace(".", " ").replace("_", " ").capitalize()


def nouns() -> dict[str, str]:
    """What each kind of object is called."""
    return {kind: str(m._meta.verbose_name) for kind, m in kinds_of_object().items()} | NOUNS


def in_words(actor: Actor, entries: Sequence[Entry]) -> list[Line]:
    people = usernames(actor.project)
    reasons = _reasons(actor, entries)
    names = {"user": people} | {kind: _names(actor, model) for kind, model in NAMED.items()}
    return [
        Line(
            entry,
            MACHINES.get(entry.actor_kind) or people.get(entry.actor_id or 0, "an unknown person"),
            headline(entry.action),
            list(_mentions(actor, entry, names)),
            reasons.get((entry.subject_type, entry.subject_id), ""),
        )
        for entry in entries
    ]


def _names(actor: Actor, model: type[Candidate | Judge]) -> dict[int, str]:
    named = model.objects.filter(project=actor.project).values_list("pk", "name")
    return {pk: f"{model._meta.verbose_name} {name}" for pk, name in named}


def _mentions(actor: Actor, entry: Entry, names: dict[str, dict[int, str]]) -> Iterator[Mention]:
    kinds = actor.remember("nouns", nouns)

    def link(kind: str, object_id: int) -> Mention:
        name = names.get(kind, {}).get(object_id)
        url = url_for(actor, "ledger", kind=kind, id=object_id)
        return Mention(name or f"{kinds[kind]} #{object_id}", url)

    subject = entry.subject_type.rpartition(".")[2]
    if subject in kinds and subject != "project":
        yield link(subject, entry.subject_id)
    for name, fact in entry.facts.items():
        words = name.replace("_", " ")
        match fact:
            case None | False:
                pass
            case True:
                yield Mention(words)
            case int() if name in kinds:
                yield link(name, fact)
            case list() if name[:-1] in kinds and len(fact) <= MOST_LISTED:
                yield from (link(name[:-1], each) for each in fact)
            case list():
                yield Mention(f"{len(fact):,} {words}")
            case _:
                yield Mention(f"{words}: {fact}")


def _reasons(actor: Actor, entries: Sequence[Entry]) -> dict[tuple[str, int], str]:
    """Only an admin's reasons, which are about no case."""
    ids = map_reduce(entries, lambda entry: entry.subject_type, lambda entry: entry.subject_id)
    sources = (
        AuthorityVersion.objects.all(),
        PolicyVersion.objects.all(),
        visible(actor, WallChange.objects.all()),
    )
    return {
        (table, row_id): reason
        for rows in sources
        if (table := rows.model._meta.label_lower) in ids
        for row_id, reason in rows.filter(pk__in=ids[table]).values_list("pk", "reason")
    }
