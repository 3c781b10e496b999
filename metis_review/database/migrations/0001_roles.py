from typing import Any

from django.conf import settings
from django.db import migrations

from metis_review.database.roles import CUSTODY, ORDINARY
from metis_review.database.sealing import NO_SEALED_MATTERS


def create_roles(_apps: Any, editor: Any) -> None:
    login = settings.DATABASES["default"]["USER"]
    member = editor.quote_name(login) if login else "SESSION_USER"
    with editor.connection.cursor() as cursor:
        for role in (ORDINARY, CUSTODY):
            cursor.execute("SELECT FROM pg_roles WHERE rolname = %s", [role])
            if not cursor.rowcount:
                cursor.execute(f"CREATE ROLE {role} NOLOGIN; GRANT {role} TO {member}")


class Migration(migrations.Migration):
    operations = [
        migrations.RunPython(create_roles, migrations.RunPython.noop),
        migrations.RunSQL(
            f"""
            GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public
                TO {ORDINARY}, {CUSTODY};
            ALTER DEFAULT PRIVILEGES GRANT SELECT, INSERT, UPDATE, DELETE ON TABLES
                TO {ORDINARY}, {CUSTODY};
            """,
            migrations.RunSQL.noop,
        ),
        migrations.RunSQL(NO_SEALED_MATTERS, "DROP VIEW sealed_matters"),
    ]
    # These tables' policies and rights name the roles.
    run_before = [("ledger", "0001_initial"), ("accounts", "0001_initial")]
