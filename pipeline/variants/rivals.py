"""Could the rest of a record still answer the question, once its deciding passages are changed?"""

import re

from pipeline.text.bm25 import BM25
from pipeline.text.terms import stems
from pipeline.variants.transformation import Source

# How well another sentence may match, as a share of the deciding one's match.
LIKE_THE_QUESTION = 0.6
LIKE_THE_PASSAGE = 0.4
REASONING = re.compile(r"\bv\.\s[A-Z]|\b(?:finds|concludes|holds)\sthat\b")
STEPS_OF_A_REASONED_DECISION = 3


def rival_doubt(source: Source) -> str:
    if len(REASONING.findall(source.text)) >= STEPS_OF_A_REASONED_DECISION:
        return "A reasoned decision often says or implies the same thing in other words."
    deciding = set(source.deciding)
    index = BM25(stems(source.at(clause.span)) for clause in source.clauses)
    field = source.field
    question = " ".join([field.claim or field.question, *field.search_terms])
    passages = " ".join(source.at(clause.span) for clause in source.deciding)
    for wording, share in ((question, LIKE_THE_QUESTION), (passages, LIKE_THE_PASSAGE)):
        scores = index.scores(dict.fromkeys(stems(wording), 1.0))
        scored = list(zip(source.clauses, scores, strict=True))
        own = max(score for clause, score in scored if clause in deciding)
        others = (s for clause, s in scored if clause not in deciding and not clause.is_heading)
        if max(others, default=0) >= share * own:
            return "Another passage may still answer the question."
    return ""
