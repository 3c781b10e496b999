"""Statements that PostgreSQL has planned, run through psycopg's own binding of libpq.

A psycopg cursor takes as long to send a short query as PostgreSQL takes to answer it.
"""

from collections.abc import Sequence
from itertools import count
from types import SimpleNamespace
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary, proxy

import psycopg
from django.db import DEFAULT_DB_ALIAS, connections
from psycopg import pq
from psycopg.adapt import AdaptersMap, PyFormat, Transformer
from psycopg.pq.abc import PGresult

MOST_KEPT = 1000  # on each connection
INSTANT = psycopg.adapters.types["timestamptz"].oid
SUCCEEDED = (pq.ExecStatus.TUPLES_OK, pq.ExecStatus.COMMAND_OK)


class Result(NamedTuple):
    rows: list[tuple[Any, ...]]
    changed: int


def execute(statement: str, values: Sequence[Any]) -> Result:
    """Takes `%s` for each value. Django's checks, errors and query log apply, as to any query."""
    database = connections[DEFAULT_DB_ALIAS]
    database.close_if_health_check_failed()
    if database.connection is None:
        database.ensure_connection()
    link = database.connection
    plans = _plans.get(link) or _plans.setdefault(link, _Plans(link))
    wrap: Any = database.make_debug_cursor if database.queries_logged else database.make_cursor
    result: Result = wrap(plans).execute(statement, values)
    return result


def read_times_in_c(adapters: AdaptersMap) -> None:
    """Django reads them in Python, to set their zone. The connection's is already UTC."""
    in_c: Any = psycopg.adapters.get_loader(INSTANT, pq.Format.TEXT)
    adapters.register_loader(INSTANT, in_c)


class _Plans:
    """One connection's. It stands in for a cursor."""

    def __init__(self, link: psycopg.Connection[Any]) -> None:
        self._link: psycopg.Connection[Any] = proxy(link)
        adapters = AdaptersMap(link.adapters)
        read_times_in_c(adapters)
        self._codec = Transformer(adapters)
        self._names: dict[tuple[str, Any], bytes] = {}
        self._numbers = count()

    def execute(self, statement: str, values: Sequence[Any]) -> Result:
        self._statement = statement
        link, codec = self._link.pgconn, self._codec
        if not self._link.autocommit and link.transaction_status == pq.TransactionStatus.IDLE:
            _checked(link.exec_(b"BEGIN"))
        dumped: Any = codec.dump_sequence(values, [PyFormat.AUTO] * len(values))
        name = self._names.get((statement, codec.types)) or self._prepare(statement, codec.types)
        result = _checked(link.exec_prepared(name, dumped, codec.formats))
        codec.set_pgresult(result)
        rows = codec.load_rows(0, result.ntuples, tuple)
        codec.set_pgresult(None)
        return Result(rows, result.command_tuples or 0)

    def _prepare(self, statement: str, types: Any) -> bytes:
        link = self._link.pgconn
        if len(self._names) >= MOST_KEPT:
            _checked(link.exec_(b"DEALLOCATE ALL"))
            self._names.clear()
        name = b"plan_%d" % next(self._numbers)
        numbered = statement % tuple(f"${n}" for n in range(1, len(types) + 1))
        _checked(link.prepare(name, numbered.encode(), types))
        self._names[statement, types] = name
        return name

    @property
    def _query(self) -> Any:
        """Where Django's query log looks."""
        return SimpleNamespace(query=self._statement.encode())


_plans: WeakKeyDictionary[psycopg.Connection[Any], _Plans] = WeakKeyDictionary()


def _checked(result: PGresult) -> PGresult:
    if result.status in SUCCEEDED:
        return result
    if result.error_field(pq.DiagnosticField.SQLSTATE):
        raise psycopg.errors.error_from_result(result)
    raise psycopg.OperationalError(result.get_error_message())  # the connection has gone
