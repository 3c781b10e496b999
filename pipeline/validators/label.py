"""Is the answer a value that the rubric allows?"""

from pipeline.contracts import Check
from pipeline.validators.subject import Subject


def check_label(subject: Subject) -> Check | None:
    if not subject.answer.label.strip():
        return None
    try:
        subject.field.canonical(subject.answer.label)
    except ValueError as error:
        return Check(validator="label", result="fail", detail=f"{error}.", tags=("unclassified",))
    return Check(validator="label", result="pass")
