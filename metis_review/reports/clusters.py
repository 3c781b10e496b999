"""The records that a change was meant to fix, accounted for beside what it did elsewhere."""

from collections import defaultdict
from dataclasses import dataclass

from metis_review.errors import BadInputError
from metis_review.reports.comparison import Comparison
from metis_review.reports.outcomes import CHALLENGED
from metis_review.reports.pairs import Pairing
from metis_review.reports.scores import declared_set
from metis_review.reviews.access import readable_answers
from metis_review.runs.models import Attempt

MOST_RECORDS = 100


@dataclass(frozen=True)
class Account:
    """One field's. The lists hold record ids."""

    name: str
    fixed: list[str]
    broke: list[str]
    still_wrong: list[str]
    already_right: list[str]
    not_scored: list[str]
    challenged: list[str]  # by the candidate's critic, whatever came of it
    fixed_elsewhere: int
    broke_elsewhere: int


def account_for(pairing: Pairing, comparison: Comparison, named: str) -> dict[str, Account]:
    """`named` is record ids with commas between. A case closed to the actor is not scored."""
    keys = set(filter(None, map(str.strip, named.split(","))))
    if len(keys) > MOST_RECORDS:
        raise BadInputError(f"A cluster may name up to {MOST_RECORDS} records.")
    records = declared_set(pairing.actor).filter(key__in=keys)
    if unknown := keys.difference(records.values_list("key", flat=True)):
        raise BadInputError(f"There is no development record “{min(unknown)}”. Check the ids.")
    attempts = Attempt.objects.filter(candidate=pairing.candidate, record__in=records)
    readable = set(readable_answers(pairing.actor, attempts).values_list("record", "field"))
    found: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    challenged = defaultdict(list)
    for pairs in pairing.by_record(records):
        for pair in pairs:
            result = pair.result() if (pair.record.pk, pair.field.id) in readable else "closed"
            found[pair.field.id][result].append(pair.record.key)
            if result != "closed" and pair.after and pair.after.status in CHALLENGED:
                challenged[pair.field.id].append(pair.record.key)
    accounts = {}
    for field in comparison.scored:
        inside = found[field.id]
        fixed, broke, wrong, right = (
            inside.pop(result, []) for result in ("fixed", "broke", "both_wrong", "both_right")
        )
        accounts[field.id] = Account(
            *(field.name, fixed, broke, wrong, right),
            not_scored=sorted(key for rest in inside.values() for key in rest),
            challenged=challenged[field.id],
            fixed_elsewhere=field.counts.fixed - len(fixed),
            broke_elsewhere=field.counts.broke - len(broke),
        )
    return accounts
