"""What a project holds, exactly, leaving out what is sealed or behind the reader's walls.

Everything is counted once. From then on the ledger says which rows have come and gone.
"""

from collections import defaultdict
from itertools import islice
from typing import Any, NamedTuple

from django.db.models import Exists, Func, IntegerField, Model, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from metis_review import caching
from metis_review.accounts.actor import Actor
from metis_review.accounts.models import Project
from metis_review.decisions.models import Decision
from metis_review.gold.models import GoldVersion
from metis_review.gold.queries import answered_and_unexpired, valid_gold
from metis_review.ledger import queries as ledger
from metis_review.ledger.digests import digest
from metis_review.ledger.models import Head
from metis_review.records.access import visible, visible_matters, walled_matters
from metis_review.records.models import Record
from metis_review.records.queries import project_records
from metis_review.reviews.models import Question
from metis_review.reviews.queries import open_questions
from metis_review.rubrics.queries import current_rubric
from metis_review.runs.models import Signal

MOST_FOLLOWED = 50_000  # entries or rows; beyond that it is quicker to count afresh
# These are rare, and their entries do not say which rows they take away or bring back.
UPHEAVALS = {"batch.retired", "judgment.corrected", "rows.erased"}

Terms = dict[str, QuerySet[Any]]


class Tally(NamedTuple):
    head: Head
    counts: dict[str, int]


class Changes(NamedTuple):
    added: dict[type[Model], list[int]]
    closed_questions: list[int]


def counts(actor: Actor, *, variants: bool = False) -> dict[str, int]:
    sight = digest([actor.project.slug, variants, sorted(walled_matters(actor))])
    key = f"counts:{timezone.localdate()}:{sight}"  # gold expires with the day
    earlier: Tally | None = caching.recall(key, None)
    tally = (earlier and _follow(actor, variants, earlier)) or _count_afresh(actor, variants)
    if tally != earlier:
        caching.note(key, tally)
    found = tally.counts
    cases = found["records"] * len(current_rubric(actor).rubric.fields)
    return {"records": found["records"], "matters": found["matters"], "cases": cases} | found


def keep_counts() -> None:
    """So that a request has at most the last minute to follow."""
    for project in Project.objects.all():
        counts(Actor.system(project))


def _count_afresh(actor: Actor, variants: bool) -> Tally:
    wanted = _wanted(actor, variants)
    terms: Terms = {
        "records": project_records(actor, variants=variants),
        "matters": visible_matters(actor),
        "signals": visible(actor, Signal.objects.filter(wanted)),
        "open_questions": open_questions(actor).filter(wanted),
        "decisions": visible(actor, Decision.objects.filter(wanted)),
        "gold": valid_gold(actor).filter(wanted),
    }
    # In one statement, so that they are exactly the counts as of that entry.
    newest = ledger.entries(actor.project_id)[:1]
    sequence, digested, *found = newest.values_list(
        "sequence", "hash", *map(_count, terms.values())
    )[0]
    return Tally(Head(actor.project_id, sequence, digested), dict(zip(terms, found, strict=True)))


def _follow(actor: Actor, variants: bool, earlier: Tally) -> Tally | None:
    head = ledger.head(actor.project_id)
    if head == earlier.head:
        return earlier
    if not (changes := _changes(earlier.head, head)):
        return None

    def among(model: type[Any], ids: list[int] | None = None) -> QuerySet[Any]:
        ids = changes.added[model] if ids is None else ids
        rows = visible(actor, model.objects.filter(pk__one_of=ids))
        return rows if ids else rows.none()

    records, wanted = among(Record), _wanted(actor, variants)
    if records.filter(supersedes__isnull=False).exists():  # the old version's gold goes with it
        return None
    older = Record.objects.filter(matter=OuterRef("matter"), pk__lt=OuterRef("pk"))
    gold = among(GoldVersion).filter(wanted)
    replaced = GoldVersion.objects.filter(pk__in=gold.values("supersedes"))
    came: Terms = {
        "records": records if variants else records.filter(synthetic=False),
        "matters": records.exclude(Exists(older)),
        "signals": among(Signal).filter(wanted),
        "open_questions": among(Question).filter(wanted),
        "decisions": among(Decision).filter(wanted),
        "gold": answered_and_unexpired(gold),
    }
    went: Terms = {
        "open_questions": among(Question, changes.closed_questions).filter(wanted),
        "gold": answered_and_unexpired(replaced),
    }
    found = {name: earlier.counts[name] + rows.count() for name, rows in came.items()}
    return Tally(head, found | {name: found[name] - rows.count() for name, rows in went.items()})


def _changes(since: Head, until: Head) -> Changes | None:
    """None if they are too many, or cannot be told from the entries."""
    chain = ledger.entries(since.project)
    is_same_chain = chain.filter(sequence=since.sequence, hash=since.hash)  # not after a restore
    if until.sequence - since.sequence > MOST_FOLLOWED or not is_same_chain.exists():
        return None
    tables = {model._meta.label_lower: model for model in (Record, Signal, Decision, GoldVersion)}
    changes = Changes(defaultdict(list), [])
    between = chain.filter(sequence__gt=since.sequence, sequence__lte=until.sequence)
    for action, facts, covers in between.values_list("action", "facts", "covers"):
        for cover in (each for each in covers if each["table"] in tables):
            ids = (pk for first, last in cover["ids"] for pk in range(first, last + 1))
            changes.added[tables[cover["table"]]] += islice(ids, MOST_FOLLOWED + 1)
        if action == "questions.opened":
            changes.added[Question] += facts["questions"]
        elif action == "questions.withdrawn":
            changes.closed_questions.extend(facts["questions"])
        elif action == "decision.recorded":
            changes.closed_questions.append(facts["question"])
        if action in UPHEAVALS or sum(map(len, changes.added.values())) > MOST_FOLLOWED:
            return None
    return changes


def _wanted(actor: Actor, variants: bool) -> Q:
    synthetic = Record.objects.filter(project=actor.project, synthetic=True, pk=OuterRef("record"))
    return Q() if variants else ~Q(Exists(synthetic))


def _count(rows: QuerySet[Any]) -> Subquery:
    return Subquery(
        rows.order_by().values(n=Func(template="count(*)", output_field=IntegerField()))
    )
