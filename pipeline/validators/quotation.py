"""Is each cited passage in the record? Whether it supports the answer is a judge's question."""

from pipeline.contracts import Check, Evidence
from pipeline.quotes import locate
from pipeline.tags import DEFAULT_SEVERITY
from pipeline.validators.subject import Subject

SHOWN_CHARACTERS = 120


def check_quotation(subject: Subject) -> Check | None:
    document, citations = subject.document, subject.answer.evidence
    if not citations:
        return None
    missing = [citation for citation in citations if locate(document.text, citation) is None]
    if not missing:
        return Check(validator="quotation", result="pass")
    named = _name(missing[0]) + (f" and {len(missing) - 1} more" if missing[1:] else "")
    if document.scanned:
        detail = f"The record is a scan, so this could not be checked: {named}."
        return Check(validator="quotation", result="unchecked", detail=detail)
    return Check(
        validator="quotation",
        result="fail",
        detail=f"Not in the record: {named}.",
        tags=("misquote",),
        severity=DEFAULT_SEVERITY["misquote"],
    )


def _name(citation: Evidence) -> str:
    if not citation.quote:
        return f"characters {citation.start} to {citation.end}"
    ellipsis = "…" if len(citation.quote) > SHOWN_CHARACTERS else ""
    return f"“{citation.quote[:SHOWN_CHARACTERS]}{ellipsis}”"
