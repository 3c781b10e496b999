"""Finds what JSON or Python can hold but PostgreSQL cannot."""

import math
import re
from typing import Any

from metis_review.formats import limits

TOO_DEEP = f"is nested more than {limits.NESTING} levels deep; flatten it"
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def fault_in(value: Any, depth: int = 0) -> str | None:
    """The rest of a sentence that starts with the value's name."""
    if isinstance(value, str):
        return _fault_in_text(value)
    if isinstance(value, float) and not math.isfinite(value):
        return "holds NaN or an infinite number; write null instead"
    if isinstance(value, dict | list):
        if depth >= limits.NESTING:
            return TOO_DEEP
        for part in (*value, *value.values()) if isinstance(value, dict) else value:
            if fault := fault_in(part, depth + 1):
                return fault
    return None


def _fault_in_text(text: str) -> str | None:
    if "\x00" in text:
        return "holds a NUL character (\\u0000), which cannot be stored; remove it"
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError:
            return "holds a broken character (a lone surrogate, or not UTF-8); save it as UTF-8"
    return None


def made_storable(value: Any) -> Any:
    """For what a model said, which nobody can be asked to correct: U+FFFD marks each change."""
    if isinstance(value, str):
        return UNSTORABLE.sub("\ufffd", value)
    if isinstance(value, float) and not math.isfinite(value):
        return None
    if isinstance(value, dict):
        return {made_storable(key): made_storable(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [made_storable(part) for part in value]
    return value
