"""Scripted people, who take whatever the product hands them for as long as their day lasts."""

from collections import Counter

from django.db.models import Q

from metis_review.accounts.actor import Actor
from metis_review.audits.actions import answering
from metis_review.audits.models import DrawnCase
from metis_review.database.custody import custody
from metis_review.escalations.actions.directing import sign
from metis_review.escalations.queries import inquiries
from metis_review.reviews.actions import leasing
from metis_review.reviews.models import Lane
from metis_review.reviews.routing import REQUIRED
from metis_review.reviews.statements import Findings, Statement
from metis_review.rules.escalation.terms import End, Stage
from metis_review.variants.actions import approve
from metis_review.variants.queries import awaiting_approval
from metis_review.workflows import reviewing
from pipeline.contracts import Span

WORKING_DAYS = 5


class Reviewer:
    """Each method does one thing, if there is one to do, and says whether there was."""

    def __init__(self, firm, world, name, *more_roles):
        self.name, self.world, self.member = name, world, firm.member(name, *more_roles)
        self.spent = Counter()  # minutes, by what they went on
        self.left, self.has_a_batch = 0, False

    @property
    def actor(self):
        return Actor.person(self.member, simulated=True)

    @property
    def has_time(self):
        return self.left >= self.minutes

    def begin_day(self):
        self.left = self.weekly_minutes // WORKING_DAYS

    def charge(self, kind):
        self.spent[kind] += self.minutes
        self.left -= self.minutes
        return True

    def answer(self, lane=Lane.REVIEW, among=REQUIRED):
        actor = self.actor
        if not (slots := leasing.sit(actor, lane, among=among).slots):
            return False
        question = slots[0].question
        label, spans = self.world.judgment(
            self.name, self.error_rate, question.record, question.field
        )
        said = Statement(
            (label,),
            spans=tuple(Span(*span) for span in spans),
            found_nothing=not spans,
            findings=Findings(tags=tuple(question.tags)),
            active_seconds=60 * self.minutes,
        )
        kind = "required" if question.required else "optional"
        reviewing.lock(actor, question, said)
        reviewing.finish(actor, question, said.without_time())
        return self.charge(kind)

    def label_sealed(self):
        if not (self.has_a_batch and (turn := answering.take_turn(self.actor))):
            return False
        with custody():
            drawn = DrawnCase.objects.select_related("record").get(pk=turn.question.id)
        label, spans = self.world.judgment(self.name, self.error_rate, drawn.record, drawn.field)
        evidence = {"span": [f"{a}-{b}" for a, b in spans]} if spans else {"found_nothing": ["on"]}
        typed = {"answer": [label], "seconds": [str(60 * self.minutes)]} | evidence
        answering.answer(self.actor, drawn.pk, typed, as_ruling=bool(turn.peers))
        return self.charge("admission")

    def get_up(self):
        for lane in (Lane.REVIEW, Lane.ADJUDICATION):
            leasing.release(self.actor, lane)


class Paralegal(Reviewer):
    minutes, weekly_minutes, error_rate = 3, 600, 0.05

    def work(self):
        return self.answer() or self.label_sealed() or self.answer(among=Q())


class Attorney(Reviewer):
    minutes, weekly_minutes, error_rate = 4, 180, 0.02

    def work(self):
        return self.answer(Lane.ADJUDICATION) or self.sign_an_ending() or self.approve_one()

    def take_what_is_left(self):
        """Only once the paralegals have been offered nothing."""
        return self.answer() or self.label_sealed()

    def sign_an_ending(self):
        waiting = inquiries(self.member.project_id).filter(stage=Stage.SIGNATURE).order_by("id")
        if not (inquiry := waiting.first()):
            return False
        end = End.CONFIRMED if inquiry.state.has_defect else End.ACCEPTED
        sign(self.actor, inquiry, end, "Simulated.", seen=inquiry.steps_taken)
        return self.charge("required")

    def approve_one(self):
        if not (waiting := awaiting_approval(self.member.project_id)):
            return False
        approve(self.actor, waiting[0])
        return self.charge("required")
