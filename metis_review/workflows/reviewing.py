"""A reviewer's steps, each with all that follows from it."""

from collections.abc import Callable

from metis_review.accounts.actor import Actor
from metis_review.errors import BadInputError
from metis_review.gold.models import GoldVersion
from metis_review.ledger.recording import action
from metis_review.reviews.actions import judging
from metis_review.reviews.models import Judgment, Question
from metis_review.reviews.queries import Sitting
from metis_review.reviews.statements import Statement
from metis_review.rules.settlement import Need, Response
from metis_review.workflows.settling import advance

Result = GoldVersion | Need | None  # None: this had already been sent


@action
def lock(actor: Actor, question: Question, statement: Statement) -> Result:
    initial = judging.lock(actor, question, statement)
    if initial.response == statement.response == Response.OUT_OF_SCOPE:
        return finish(actor, question, statement)  # there is nothing for them to be shown
    return None


@action
def finish(actor: Actor, question: Question, statement: Statement) -> Result:
    judgments = judging.finalize(actor, question, statement)
    return advance(actor, question, judgments) if judgments else None


@action
def move_on(answer: Callable[[], Result], sit: Callable[[], Sitting]) -> tuple[Result, Sitting]:
    """An answer and the next record's lease share one commit, and so one wait for the disk."""
    return answer(), sit()


@action
def answer_without_reveal(actor: Actor, question: Question, statement: Statement) -> Result:
    """Down a list, the blind answer is the final one."""
    judging.lock(actor, question, statement)
    return finish(actor, question, statement.without_time())


@action
def reopen(actor: Actor, earlier: Judgment, statement: Statement) -> Result:
    if Response.OUT_OF_SCOPE in (earlier.response, statement.response):
        raise BadInputError("“Outside my scope” can neither be reopened nor replace an answer.")
    judging.correct(actor, earlier, statement)
    return advance(actor, earlier.question)
