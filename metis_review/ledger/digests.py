import hashlib
import json
from collections.abc import Mapping
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any
from uuid import UUID

ENCODER = json.JSONEncoder(sort_keys=True, separators=(",", ":"), default=str)
PLAIN = (str, int, bool)


def digest(value: Any) -> str:
    """SHA-256 of a value, the same before and after PostgreSQL has stored it."""
    return _hashed(_as_stored(value))


def row_digest(columns: Mapping[str, Any]) -> str:
    """Empty columns are left out, so that adding one leaves old digests true."""
    return _hashed(
        {
            column: value if type(value) in PLAIN else _as_stored(value)
            for column, value in columns.items()
            if value
        }
    )


def _hashed(value: Any) -> str:
    return hashlib.sha256(ENCODER.encode(value).encode()).hexdigest()


def _as_stored(value: Any) -> Any:
    match value:
        case str():
            return value
        case UUID():
            return str(value)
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
