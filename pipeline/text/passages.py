"""The passages that a blind question points to."""

from collections import Counter
from collections.abc import Sequence

from pipeline.contracts import Span
from pipeline.rubric import Field
from pipeline.text.clauses import Clause
from pipeline.text.search import ranked

PASSAGES = 5


def passages_in_dispute(
    text: str, field: Field, cited: Sequence[Sequence[Span]], examples: Sequence[str] = ()
) -> list[Span]:
    """Five whole sentences in document order: those cited, cut or topped up by the search.

    `cited` has one list for each source. Sources take turns, so one that cites half the record
    cannot crowd out another's only sentence.
    """
    clauses = ranked(text, field, examples)
    sources = [_sentences_cited(clauses, citations) for citations in cited]
    votes = Counter(sentence for source in sources for sentence in source)
    turns: dict[Span, int] = {}
    for source in sources:
        for turn, sentence in enumerate(sorted(source, key=votes.__getitem__, reverse=True)):
            turns[sentence] = min(turn, turns.get(sentence, turn))

    # Sorting is stable, so the search's order settles every tie.
    chosen = sorted(
        (clause.span for clause in clauses),
        key=lambda sentence: (turns.get(sentence, len(clauses)), -votes[sentence]),
    )
    return sorted(chosen[:PASSAGES])


def _sentences_cited(clauses: list[Clause], citations: Sequence[Span]) -> list[Span]:
    found: set[Span] = set()
    for citation in citations:
        touched = [clause for clause in clauses if _points_at(citation, clause.span)]
        # The search seldom offers a heading, so one swept up in a citation would give it away.
        body = [clause for clause in touched if not clause.is_heading]
        found.update(clause.span for clause in body or touched)
    return [clause.span for clause in clauses if clause.span in found]


def _points_at(citation: Span, sentence: Span) -> bool:
    """A citation that runs a few characters over does not cite the next sentence."""
    shared = min(citation.end, sentence.end) - max(citation.start, sentence.start)
    shorter = min(citation.end - citation.start, sentence.end - sentence.start)
    return shared > 0 and 3 * shared >= shorter
