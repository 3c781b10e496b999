import hashlib
import json
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any


def digest(value: Any) -> str:
    """SHA-256 of a value, the same before and after PostgreSQL has stored it."""
    text = json.dumps(_as_stored(value), sort_keys=True, separators=(",", ":"), default=str)
    return hashlib.sha256(text.encode()).hexdigest()


def _as_stored(value: Any) -> Any:
    match value:
        case str():
            return value
        case dict():
            return {str(key): _as_stored(item) for key, item in value.items()}
        case list() | tuple():
            return [_as_stored(item) for item in value]
        case datetime():
            return value.astimezone(UTC).isoformat()
        case Decimal():
            return f"{value.normalize():f}"
        case float() if value.is_integer():
            return int(Decimal(repr(value)))  # jsonb gives 1e30 back as an integer
    return value
