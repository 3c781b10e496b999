"""What the worker does. Everything here must be safe to run twice."""

from collections.abc import Callable

# By kind of owed work. Each is called as `handler(project_id, **ids)`, outside any transaction.
HANDLERS: dict[str, Callable[..., None]] = {}

# Each is called about once a minute.
PERIODIC: list[Callable[[], None]] = []
