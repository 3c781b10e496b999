"""Which sealed matters are still fresh evidence. Tied matters are one piece of it, and not two."""

import random
from collections import defaultdict
from collections.abc import Iterable

from django.db.models import Exists, OuterRef, Q, QuerySet

from metis_review.accounts.models import Project
from metis_review.admission.models import Batch, BatchMatter
from metis_review.database.custody import custody
from metis_review.pages.paging import MOST_COUNTED
from metis_review.records.models import Matter, Partition, Tie


def count(project: Project) -> int:
    """In custody. It follows no chain of ties, so `draw` can find fewer."""
    is_batched = Exists(BatchMatter.objects.filter(matter=OuterRef("matter")))
    stands_for_it = Tie.objects.filter(
        Q(matter_id__lt=OuterRef("matter_id")) | is_batched, project=project, name=OuterRef("name")
    )
    yielding = Tie.objects.filter(Exists(stands_for_it), matter=OuterRef("pk"))
    return _unbatched(project).exclude(Exists(yielding))[:MOST_COUNTED].count()


def draw(project: Project, size: int, seed: int) -> list[int]:
    """In custody. At most one of any tied matters, and none that is tied to a batch's."""
    ties = _Ties(project.pk)
    taken = ties.reach([*ties.unsealed, *_ids(BatchMatter.objects.filter(project=project))])
    matters = list(_unbatched(project).order_by("id").values_list("id", flat=True))
    random.Random(seed).shuffle(matters)
    drawn: list[int] = []
    for matter in matters:
        if len(drawn) < size and matter not in taken:
            drawn.append(matter)
            taken |= ties.reach([matter])
    return drawn


def is_entangled(batch: Batch) -> bool:
    """Whether a tie made after the draw joins two of its matters, or one and a used batch's."""
    used = Q(batch__admission__isnull=False) | Q(batch__was_exposed=True)
    others = BatchMatter.objects.filter(used, project=batch.project_id).exclude(batch=batch)
    with custody():  # only a yes or no leaves
        ties = _Ties(batch.project_id)
        taken = ties.reach([*ties.unsealed, *_ids(others)])
        for matter in _ids(batch.members.all()):
            if matter in taken:
                return True
            taken |= ties.reach([matter])
    return False


def leaving_with(batch: Batch) -> list[int]:
    """In custody. Its matters and those tied to them, but for those that another batch holds."""
    held = BatchMatter.objects.filter(project=batch.project_id).exclude(batch=batch)
    return sorted(_Ties(batch.project_id).reach(_ids(batch.members.all())) - set(_ids(held)))


def _unbatched(project: Project) -> QuerySet[Matter]:
    sealed = Matter.objects.filter(project=project, partition=Partition.SEALED, purged=False)
    return sealed.exclude(Exists(BatchMatter.objects.filter(matter=OuterRef("pk"))))


def _ids(members: QuerySet[BatchMatter]) -> list[int]:
    return list(members.values_list("matter", flat=True))


class _Ties:
    """Those that touch a sealed matter."""

    def __init__(self, project_id: int) -> None:
        ties = Tie.objects.filter(project_id=project_id)
        names = ties.filter(matter__partition=Partition.SEALED).values("name")
        self._names: dict[int, list[str]] = defaultdict(list)
        self._matters: dict[str, list[int]] = defaultdict(list)
        self.unsealed: set[int] = set()
        touching = ties.filter(name__in=names).values_list("matter", "name", "matter__partition")
        for matter, name, partition in touching:
            if partition != Partition.SEALED:
                self.unsealed.add(matter)
            self._names[matter].append(name)
            self._matters[name].append(matter)

    def reach(self, matters: Iterable[int]) -> set[int]:
        """These, and all that any chain of ties leads to."""
        reached = last = set(matters)
        while last:
            names = {name for matter in last for name in self._names[matter]}
            last = {matter for name in names for matter in self._matters[name]} - reached
            reached = reached | last
        return reached
