"""Check that the databases answer, and apply pending migrations. Runs as a process of its own."""

import sys

import django
import redis
from django.core.management import call_command
from django.db import OperationalError, connections
from django.db.migrations.executor import MigrationExecutor

from metis_review.home import Home


def main() -> None:
    django.setup()
    try:
        redis.Redis.from_url(Home.current().redis_url, socket_connect_timeout=10).ping()
        executor = MigrationExecutor(connections["owner"])
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", database="owner", interactive=False)
        connections["default"].ensure_connection()
    except (redis.RedisError, OperationalError) as error:
        sys.exit(f"{error}\nIf DATABASE_URL, DATABASE_OWNER_URL or REDIS_URL is set, check it.")


if __name__ == "__main__":
    main()
