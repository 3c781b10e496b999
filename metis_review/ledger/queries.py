from django.apps import apps
from django.db import connection
from django.db.models import BooleanField, Func, Model, Q, QuerySet, Value

from metis_review.ledger.models import Attested, ChainCheck, Entry, Head


def entries(project_id: int) -> QuerySet[Entry]:
    """Newest first."""
    return Entry.objects.filter(project_id=project_id).order_by("-sequence")


def head(project_id: int) -> Head:
    return Head(project_id, *entries(project_id).values_list("sequence", "hash").first() or (0, ""))


def length(project_id: int) -> int:
    return head(project_id).sequence


def actions_used(project_id: int) -> list[str]:
    """It skips along the index, where DISTINCT would read every entry."""
    with connection.cursor() as cursor:
        cursor.execute(
            """
            WITH RECURSIVE used(action) AS (
                SELECT ''::text
                UNION ALL
                SELECT (
                    SELECT min(entry.action) FROM ledger_entry AS entry
                    WHERE project_id = %s AND entry.action > used.action
                ) FROM used WHERE used.action IS NOT NULL
            )
            SELECT action FROM used WHERE action > ''
            """,
            [project_id],
        )
        return [action for (action,) in cursor.fetchall()]


def kinds_of_object() -> dict[str, type[Model]]:
    """By the name that an entry's facts use for them."""
    ours = (model for model in apps.get_models() if model.__module__.startswith("metis_review."))
    return {model.__name__.lower(): model for model in ours}


def history(project_id: int, kind: str, object_id: int) -> QuerySet[Entry]:
    """The entries that are about an object, that name it, or that vouch for it among others."""
    model = kinds_of_object()[kind]
    chain = entries(project_id)
    named = Entry.objects.filter(
        Q(subject_type=model._meta.label_lower, subject_id=object_id)
        | Q(facts__contains={kind: object_id})
        | Q(facts__contains={f"{kind}s": [object_id]})
    )
    # Fetched apart, or PostgreSQL would walk the whole chain in order to find these few.
    ids = list(named.values_list("pk", flat=True))
    row = model._default_manager.filter(pk=object_id).first()
    if isinstance(row, Attested) and getattr(row, "project_id", None) == project_id:
        later = chain.filter(_vouches_for(row), at__gte=row.created_at).order_by("at")
        ids += later.values_list("pk", flat=True)[:1]
    return chain.filter(pk__in=ids)


def latest_check(project_id: int) -> ChainCheck | None:
    finished = ChainCheck.objects.filter(project_id=project_id, finished_at__isnull=False)
    return finished.order_by("-id").first()


def running_check(project_id: int) -> QuerySet[ChainCheck]:
    return ChainCheck.objects.filter(project_id=project_id, finished_at=None)


def _vouches_for(row: Attested) -> Func:
    table = row._meta.label_lower
    path = f'strict $[*] ? (@.table == "{table}").ids[*] ? (@[0] <= {row.pk} && @[1] >= {row.pk})'
    return Func("covers", Value(path), function="jsonb_path_exists", output_field=BooleanField())
