"""Row-level security, declared on a model like any other constraint."""

from typing import Any

from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.backends.ddl_references import Statement, Table
from django.db.models import BaseConstraint, Model

from metis_review.database.roles import CUSTODY, ORDINARY

# Stands in until the matters' table exists, so that policies can be made in any order.
NO_SEALED_MATTERS = "CREATE OR REPLACE VIEW sealed_matters AS SELECT 0::bigint AS id WHERE false;"


class HiddenWhenSealed(BaseConstraint):
    """The ordinary role can neither read nor write a row whose matter is sealed."""

    visible = "NOT EXISTS (SELECT FROM sealed_matters WHERE sealed_matters.id = matter_id)"
    also_create = ""
    also_remove = ""

    def __init__(self, *, name: str = "%(app_label)s_%(class)s_sealing") -> None:
        super().__init__(name=name)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, BaseConstraint) and other.deconstruct() == self.deconstruct()

    def __hash__(self) -> int:
        return hash(self.name)

    def constraint_sql(self, model: Any, schema_editor: Any) -> Any:
        schema_editor.deferred_sql.append(self.create_sql(model, schema_editor))

    def create_sql(self, model: Any, schema_editor: Any) -> Any:
        return _on_table(
            model,
            schema_editor,
            "ALTER TABLE %(table)s ENABLE ROW LEVEL SECURITY;"
            f"CREATE POLICY ordinary ON %(table)s TO {ORDINARY} USING ({self.visible});"
            f"CREATE POLICY custody ON %(table)s TO {CUSTODY} USING (true);{self.also_create}",
        )

    def remove_sql(self, model: Any, schema_editor: Any) -> Any:
        return _on_table(
            model,
            schema_editor,
            f"{self.also_remove}DROP POLICY ordinary ON %(table)s;"
            "DROP POLICY custody ON %(table)s; ALTER TABLE %(table)s DISABLE ROW LEVEL SECURITY",
        )

    def validate(self, *args: Any, **kwargs: Any) -> None:
        """Only PostgreSQL can tell."""


class HidesSealedMatters(HiddenWhenSealed):
    """For the matter itself. It shows other tables' policies the sealed ids, and nothing else."""

    visible = "partition <> 'sealed'"
    also_create = (
        "CREATE OR REPLACE VIEW sealed_matters AS "
        "SELECT id FROM %(table)s WHERE partition = 'sealed';"
        f"REVOKE INSERT, UPDATE, DELETE ON sealed_matters FROM {ORDINARY}, {CUSTODY}"
    )
    also_remove = NO_SEALED_MATTERS


def _on_table(model: type[Model], editor: BaseDatabaseSchemaEditor, sql: str) -> Statement:
    return Statement(sql, table=Table(model._meta.db_table, editor.quote_name))
