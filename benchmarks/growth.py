"""Makes a project many times larger by copying its matters, with every row about them, in SQL.

The worker would take hours to raise a million questions. The ledger does not cover the copies.
"""

import psycopg
from django.apps import apps

from metis_review.cli.session import load_django
from metis_review.home import DATABASE, Home
from metis_review.servers.postgres import SUPERUSER, Postgres

# An escalation, an audit and a sealed batch are as large at any size. Only imports read bands.
NOT_COPIED = {
    "escalations",
    "audits",
    "admission",
    "reviews.Embargo",
    "records.Band",
    "records.Tie",
}


def superuser():
    folder = str(Postgres(Home.current()).socket_folder)
    return psycopg.connect(host=folder, user=SUPERUSER, dbname=DATABASE, autocommit=True)


def vacuum():
    with superuser() as database:
        database.execute("VACUUM ANALYZE")
        database.execute("CHECKPOINT")


def multiply(slug, times):
    load_django()
    project = apps.get_model("accounts.Project").objects.get(slug=slug).pk
    tables = _about_matters()
    with superuser() as database, database.transaction():
        database.execute("SET LOCAL session_replication_role = replica")  # no triggers
        last_id = "SELECT coalesce(max(id), 0) FROM {}"
        highest = {
            model: database.execute(last_id.format(model._meta.db_table)).fetchone()[0]
            for model in tables
            if model._meta.auto_field
        }
        for model in tables:
            _copy(database, model, tables, highest, project, times)
    vacuum()
    from metis_review.retention.traces import forget_cached

    forget_cached()  # counts follow the ledger, which knows nothing of the copies


def _about_matters():
    """Each such model, with its foreign key towards the matter."""
    tables = {apps.get_model("records.Matter"): None}
    for parent in (pending := list(tables)):
        for model in apps.get_models():
            keys = [key for key in model._meta.concrete_fields if key.related_model is parent]
            names = {model._meta.app_label, model._meta.label}
            if keys and model not in tables and not names & NOT_COPIED:
                tables[model] = keys[0]
                pending.append(model)
    return tables


def _originals(model, tables, highest, project):
    key = tables[model]
    if key is None:
        return f"project_id = {project} AND id <= {highest[model]}"
    parent = key.related_model
    within = _originals(parent, tables, highest, project)
    ids = f'SELECT "{parent._meta.pk.column}" FROM {parent._meta.db_table} WHERE {within}'
    return f'"{key.column}" IN ({ids})'


def _copy(database, model, tables, highest, project, times):
    table, fields = (
        model._meta.db_table,
        [f for f in model._meta.concrete_fields if not f.generated],
    )

    def value(field):
        if field.column == "created_at":  # people's hours bound a week's work
            return "created_at - copy * interval '1 day'"
        if field.column == "holder_id":  # a person holds one record, and not all its copies
            return "NULL"
        if numbered := field.related_model or (field.primary_key and model):
            return f'"{field.column}" + copy * {highest.get(numbered, 0)}::bigint'
        return (
            f"key || '/' || copy * {highest.get(model)}"
            if field.column == "key"
            else f'"{field.column}"'
        )

    columns = ", ".join(f'"{field.column}"' for field in fields)
    database.execute(
        f"INSERT INTO {table} ({columns}) SELECT {', '.join(map(value, fields))} "
        f"FROM generate_series(1, {times - 1}) AS copy, LATERAL "
        f"(SELECT * FROM {table} WHERE {_originals(model, tables, highest, project)}) AS original"
    )
    if model._meta.auto_field:
        last = highest[model] * times + 1
        database.execute("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", [table, last])
