"""Drawing an audit's sample. The frame is read twice and never held: to count, and to pick."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, islice
from typing import Any, NamedTuple

from django.db.models import Count, OuterRef, QuerySet, Subquery

from metis_review.accounts.actor import Actor
from metis_review.audits.models import Audit, Frame
from metis_review.records.models import Matter, Partition, Record
from metis_review.records.queries import project_records
from metis_review.stats import drawing

MOST_STRATA = 50
OTHERS = "all others"
# Of an audit by matter, in which every case of each drawn matter is labelled.
MOST_IN_A_MATTER, MOST_IN_ALL_MATTERS = 500, 10_000


class Draw(NamedTuple):
    frame: Frame  # not saved yet
    cases: list[dict[str, Any]]


def draw(audit: Audit) -> Draw:
    return _of_matters(audit) if audit.by_matter else _of_cases(audit)


def _of_cases(audit: Audit) -> Draw:
    counted = Counter(stratum for stratum, *_ in _cases(audit, _records(audit)))
    # Every stratum needs a case of its own, so the smallest are pooled if there are too many.
    room = min(MOST_STRATA, audit.size)
    kept = dict(counted.most_common(room if len(counted) <= room else room - 1))
    sizes = Counter[str]()
    for name, count in counted.items():
        sizes[name if name in kept else OTHERS] += count
    picks = drawing.draw(sizes, min(audit.size, sizes.total()), audit.seed, evenly=audit.evenly)
    wanted = {(pick.stratum, pick.position): pick.probability for pick in picks}
    reached, digest = Counter[str](), hashlib.sha256()
    drawn = []
    for name, case in _cases(audit, _records(audit)):
        stratum = name if name in kept else OTHERS
        digest.update(f"{case['record_id']} {case['field']}\n".encode())
        if probability := wanted.get((stratum, reached[stratum])):
            drawn.append(case | {"stratum": stratum, "probability": probability})
        reached[stratum] += 1
    return Draw(_frame(audit, sizes, picks, digest.hexdigest()), drawn)


def _of_matters(audit: Audit) -> Draw:
    """How many are drawn depends on the largest, never on the seed, so that none is favoured."""
    fields = len(audit.rubric.rubric.fields)
    matters = _records(audit).values_list("matter").annotate(cases=Count("*") * fields)
    by_size = Counter(cases for _, cases in matters.iterator(5000))
    small = Counter({cases: n for cases, n in by_size.items() if cases <= MOST_IN_A_MATTER})
    largest = islice(Counter(dict(sorted(small.items(), reverse=True))).elements(), audit.size)
    count = sum(cases <= MOST_IN_ALL_MATTERS for cases in accumulate(largest))
    sizes = {"": small.total()} if small else {}
    picks = drawing.draw(sizes, count, audit.seed)
    wanted, digest, matter_ids = {pick.position for pick in picks}, hashlib.sha256(), []
    in_frame = matters.filter(cases__lte=MOST_IN_A_MATTER).order_by("matter")
    for position, (matter_id, _) in enumerate(in_frame.iterator(5000)):
        digest.update(f"{matter_id}\n".encode())
        if position in wanted:
            matter_ids.append(matter_id)
    frame = _frame(audit, sizes, picks, digest.hexdigest())
    frame.left_out = by_size.total() - small.total()
    cases = _cases(audit, _records(audit).filter(matter__in=matter_ids))
    return Draw(frame, [case | {"probability": count / frame.size} for _, case in cases])


def _frame(
    audit: Audit, sizes: Mapping[str, int], picks: Sequence[drawing.Pick], digest: str
) -> Frame:
    taken = Counter(pick.stratum for pick in picks)
    strata = [
        {"name": name, "cases": size, "drawn": taken[name], "probability": taken[name] / size}
        for name, size in sorted(sizes.items())
    ]
    return Frame(audit=audit, size=sum(sizes.values()), strata=strata, cases_digest=digest)


def _records(audit: Audit) -> QuerySet[Record]:
    """Not a join: just after an import, PostgreSQL would pair every record with every matter."""
    partition = Matter.objects.filter(pk=OuterRef("matter")).values("partition")
    records = project_records(Actor.system(audit.project)).alias(partition=Subquery(partition))
    return records.filter(
        partition=Partition.PRODUCTION, pk__gt=audit.after_record_id, pk__lte=audit.last_record_id
    )


def _cases(audit: Audit, records: QuerySet[Record]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Every case with its stratum, whatever machines or the queue made of it."""
    fields = [field.id for field in audit.rubric.rubric.fields]
    rows = records.order_by("id").values_list("id", "matter_id", "doc_type", "jurisdiction")
    for record_id, matter_id, doc_type, jurisdiction in rows.iterator(5000):
        strata = {"": "", "doc_type": doc_type, "jurisdiction": jurisdiction}
        for field in fields:
            case = {"record_id": record_id, "matter_id": matter_id, "field": field}
            yield strata.get(audit.strata, field), case
