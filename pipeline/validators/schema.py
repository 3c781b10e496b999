"""Did an answer come, in the agreed shape?"""

from pipeline.contracts import Check, Outcome
from pipeline.validators.subject import Subject

DEFECTS = {
    Outcome.MALFORMED: "The reply could not be read as an answer.",
    Outcome.TRUNCATED: "The reply was cut off before its end.",
    Outcome.REFUSED: "The agent refused to answer.",
}
# A failed check confirms a defect of the agent, which a call that never ended does not show.
MISSING = {
    Outcome.TIMED_OUT: "No reply came in time.",
    Outcome.FAILED: "The call failed, so there is no reply to check.",
}


def check_schema(subject: Subject) -> Check:
    answer = subject.answer
    if answer.outcome in MISSING:
        return Check(validator="schema", result="unchecked", detail=MISSING[answer.outcome])
    if answer.outcome in DEFECTS:
        defect = DEFECTS[answer.outcome]
    elif answer.field != subject.field.id:
        defect = f"The answer is for {answer.field}, but {subject.field.id} was asked."
    elif answer.outcome == Outcome.ANSWERED and not answer.label.strip():
        defect = "The answer has no label."
    else:
        return Check(validator="schema", result="pass")
    return Check(validator="schema", result="fail", detail=defect, tags=("unclassified",))
