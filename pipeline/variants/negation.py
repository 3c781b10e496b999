"""Turning the deciding sentence into its opposite."""

import re
from random import Random

from pipeline.text.overlap import overlap
from pipeline.variants.contracts import Effect
from pipeline.variants.paraphrase import phrase
from pipeline.variants.removal import loose_end
from pipeline.variants.rivals import rival_doubt
from pipeline.variants.transformation import Change, Edit, Source, Transformation, cased_like

LIKE_THE_CLAIM = 0.5
AUXILIARY = "shall|must|will|may|can|cannot|is|are|was|were|has|have|had|does|do|did"
ANY_AUXILIARY = phrase(AUXILIARY)
# The first that fits is taken.
OPPOSITES = {
    phrase(pattern): opposite
    for pattern, opposite in {
        r"(?:shall|must|will|may) not(?! be\b)": "may",
        r"(shall|must|will|is|are|was|were|has|have|had|does|do|did) (?:not|never)": r"\1",
        r"(?:shall|must|will)(?! be\b)": "need not",
        r"(?-i:may)": "may not",
        r"(shall|must|will|is|are|was|were)": r"\1 not",
        r"(has|have|had)(?= been\b| \w+ed\b)": r"\1 not",
    }.items()
}
QUALIFIER = phrase(
    r"no|not|nor|neither|nothing|none|never|only|solely|except|unless|without|other than|but"
    r"|provided|until|although|because|however|yet|either|both|and|alleges?|says?|claims?"
)
NEGATIVE_HEADING = re.compile(r"\b(?:no|non|not|prohibit|restrict)", re.I)


def negate(source: Source, _random: Random) -> Change | None:
    if len(source.deciding) != 1 or not source.allowed or source.abstains:
        return None
    if not source.field.is_choice:
        return None
    span = source.deciding[0].span
    sentence = source.at(span)
    for pattern, opposite in OPPOSITES.items():
        if (found := pattern.search(sentence)) and not source.is_quoted(span.start + found.start()):
            new = cased_like(found[0], found.expand(opposite))
            edit = Edit(span.start + found.start(), span.start + found.end(), new)
            return Change(
                [edit], _doubt(source, f"{sentence[: found.start()]}{sentence[found.end() :]}")
            )
    return None


def _doubt(source: Source, rest: str) -> str:
    if ANY_AUXILIARY.search(rest) or QUALIFIER.search(rest):
        return "The sentence has several parts or a condition, so its sense may not be reversed."
    if overlap(source.field.claim, rest, " ".join(source.field.search_terms)) < LIKE_THE_CLAIM:
        return "What was negated may not be what the question asks."
    heading = source.deciding[0].heading
    if heading is not None and NEGATIVE_HEADING.search(source.at(source.clauses[heading].span)):
        return "The heading may now say the opposite of its clause."
    return loose_end(source) or rival_doubt(source)


NEGATE = Transformation(
    id="negate",
    version=1,
    name="Negate a clause",
    description="The one deciding sentence is turned into its opposite: “shall not” becomes "
    "“may”, or “was” becomes “was not”.",
    checks="It is doubtful if the sentence has several parts or a condition, is worded unlike the "
    "claim, disagrees with its heading, or if another passage looks like an answer.",
    effect=Effect.DIFFERS,
    tags=("negation",),
    change=negate,
)
