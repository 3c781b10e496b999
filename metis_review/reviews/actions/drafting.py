from metis_review.accounts.actor import Actor
from metis_review.database import locks
from metis_review.ledger.recording import action
from metis_review.reviews.forms import Typed
from metis_review.reviews.models import Draft, Judgment, Question, Slot, Stage


@action
def save_draft(
    actor: Actor, question: Question, stage: Stage, content: Typed, typed_at: int | None = None
) -> None:
    """Needs no authority: a draft decides nothing. One that arrives too late is dropped."""
    me = actor.reviewer.user_id
    locks.take_records(actor.project_id, [question.record_id])
    sent = Judgment.objects.filter(question=question, reviewer_id=me, stage=stage)
    slot = Slot.objects.filter(question=question, holder_id=me).first()
    if question.record.purged or (sent.filter(duty=slot.duty) if slot else sent).exists():
        return
    draft = Draft.objects.filter(question=question, reviewer_id=me).first()
    draft = draft or Draft(**question.same_case(), question=question, reviewer_id=me, typed_at=0)
    typed_at = draft.typed_at if typed_at is None else typed_at
    if typed_at >= draft.typed_at:
        draft.stage, draft.content, draft.typed_at = stage, content, typed_at
        draft.save()
