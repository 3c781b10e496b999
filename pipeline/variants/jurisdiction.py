"""Moving a record under another law, for which the rubric has an authority bundle."""

import re
from random import Random

from pipeline.variants.contracts import Effect
from pipeline.variants.transformation import (
    Change,
    Edit,
    Source,
    Transformation,
    cased_like,
)

POLITY = r"(?:the\s+)?(?:(?i:state|commonwealth|province|republic)\s+of\s+)?"
PLACE = r"[A-Z][a-z]+(?:\s(?:and\s(?=Wales))?[A-Z][a-z]+){0,2}"
GOVERNING_LAW = re.compile(rf"\blaws?\s+of\s+(?P<whole>{POLITY}(?P<place>{PLACE}))(?=[\s,.;])")
GOVERNS = re.compile(r"\b(?:govern|constru|interpret)", re.I)
NO_PLACE = re.compile(r"\b(?:State|Commonwealth|Province|Republic)$")
FORUM = re.compile(
    r"\b(?:(?i:venue|forum|arbitrat\w+|(?:exclusive|personal) jurisdiction)\b"
    r"|[Cc]ourts? (?:(?:located|sitting|situated) )?(?:of|in|for|within) (?:the )?[A-Z])"
)
ANOTHER_PLACE = re.compile(
    r"\b(?i:state|province|commonwealth|federal|courts?)\b|\blaws? of (?:the )?[A-Z]"
)
IN_A_COUNTRY = re.compile(r",?\s+(?:in\s+(?:the\s+)?|\()?[A-Z]")
STATUTE = re.compile(r"§|\b(?:Act|Code|Statutes?|Regulations)\b")


def change_jurisdiction(source: Source, random: Random) -> Change | None:
    clauses = [
        found
        for clause in source.clauses
        if GOVERNS.search(source.at(clause.span))
        for found in GOVERNING_LAW.finditer(source.text, *clause.span)
        if not NO_PLACE.search(found["place"])
    ]
    recorded = source.document.jurisdiction
    old = recorded or (clauses[0]["place"] if clauses else "")
    bundles = source.rubric.jurisdictions(source.field.id)
    others = [name for name in bundles if name.casefold() != old.casefold()]
    if not old or not others:
        return None
    new = random.choice(others)
    mention = re.compile(rf"(?<!\w){re.escape(old)}(?!\w)", re.I)
    # A contract's parties keep their seats when its law changes. A decision moves whole.
    edits = [Edit(*found.span("whole"), new) for found in clauses] or [
        Edit(*found.span(), cased_like(found[0], new)) for found in mention.finditer(source.text)
    ]
    doubt = _doubt(source, clauses, mention)
    return Change(edits, doubt, details={"jurisdiction": new})


def _doubt(source: Source, clauses: list[re.Match[str]], old: re.Pattern[str]) -> str:
    if STATUTE.search(source.text):
        return "The record cites laws that may be those of its old jurisdiction."
    if clauses and FORUM.search(source.text):
        return "The record still names a forum, which may lie in its old jurisdiction."
    for found in clauses:
        rest = source.paragraph_at(found.start()).replace(found[0], "")
        if IN_A_COUNTRY.match(source.text, found.end()):
            return "The governing-law clause still names the country of the old jurisdiction."
        if not old.fullmatch(found["place"]) or old.search(rest) or ANOTHER_PLACE.search(rest):
            return "The governing-law clause still speaks of another place."
    return ""


CHANGE_JURISDICTION = Transformation(
    id="change-jurisdiction",
    version=1,
    name="Change the jurisdiction",
    description="The governing-law clause, or else each mention of the record's jurisdiction, "
    "names another one. It needs that jurisdiction's authority bundle: the rubric's rules that "
    "hold only there.",
    checks="It is doubtful if the record cites statutes, names several governing laws, or names "
    "a forum.",
    effect=Effect.UNKNOWN,
    tags=("jurisdiction",),
    change=change_jurisdiction,
)
