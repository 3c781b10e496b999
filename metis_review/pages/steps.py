from dataclasses import dataclass


@dataclass(frozen=True)
class Step:
    """Something that a person could usefully do next. Any app may suggest one for Home."""

    what: str
    why: str
    verb: str
    url: str
