"""Check that the databases answer, and apply pending migrations. Runs as a process of its own."""

import sys

import django
import redis
from django.core.management import call_command
from django.db import DatabaseError, connections
from django.db.migrations.exceptions import MigrationSchemaMissing
from django.db.migrations.executor import MigrationExecutor

from metis_review.errors import BadInputError
from metis_review.home import Home


def migrate() -> int:
    """Says how many were applied."""
    try:
        redis.Redis.from_url(Home.current().redis_url, socket_connect_timeout=10).ping()
        executor = MigrationExecutor(connections["owner"])
        if plan := executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", database="owner", interactive=False, stdout=sys.stderr)
        connections["default"].ensure_connection()
    except (redis.RedisError, DatabaseError, MigrationSchemaMissing) as error:
        raise BadInputError(
            f"{error}\nIf DATABASE_URL, DATABASE_OWNER_URL or REDIS_URL is set, check it."
        ) from None
    return len(plan)


if __name__ == "__main__":
    django.setup()
    try:
        migrate()
    except BadInputError as error:
        sys.exit(str(error))
