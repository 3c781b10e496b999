"""The authority matrix in plain words, and what a change to it would do."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from django.utils.formats import date_format

from metis_review.accounts.actor import Actor
from metis_review.accounts.queries import usernames
from metis_review.reports.holds import describe
from metis_review.reports.team_check import team_findings
from metis_review.reviews.routing import team_grants
from metis_review.reviews.stranded import stranded
from metis_review.rubrics.queries import field_names
from metis_review.rules.authority import Grant
from metis_review.rules.team_check import Finding
from pipeline.tags import Severity


@dataclass(frozen=True)
class Wording:
    people: dict[int, str]
    fields: dict[str, str]

    @classmethod
    def of(cls, actor: Actor) -> Self:
        return cls(usernames(actor.project), field_names(actor))

    def limits(self, grant: Grant) -> list[str]:
        fields = " or ".join(f"“{self.fields.get(each, each)}”" for each in grant.fields)
        parts = {
            "up to {} severity": grant.up_to != Severity.CRITICAL and grant.up_to,
            "in {}": " or ".join(grant.jurisdictions),
            "on {}": fields,
            "tagged {}": " or ".join(grant.tags),
            "from {}": grant.valid_from and date_format(grant.valid_from, "j M Y"),
            "until {}": grant.valid_until and date_format(grant.valid_until, "j M Y"),
        }
        return [words.format(value) for words, value in parts.items() if value]

    def right(self, grant: Grant) -> str:
        return ", ".join([grant.action.phrase, *self.limits(grant)])

    def sentence(self, grant: Grant) -> str:
        who = f"Every {grant.role}" if grant.role else self.people.get(grant.person or 0, "Nobody")
        return f"{who} may {self.right(grant)}"


@dataclass(frozen=True)
class Difference:
    added: list[str]
    removed: list[str]

    @classmethod
    def between(cls, before: Iterable[str], after: Iterable[str]) -> Self:
        old, new = set(before), set(after)
        return cls(sorted(new - old), sorted(old - new))

    def __bool__(self) -> bool:
        return bool(self.added or self.removed)


@dataclass(frozen=True)
class Effect:
    grants: Difference
    people: dict[str, Difference]  # as of today
    stranded: list[str]
    already_stranded: int
    findings: list[Finding]


def effect_of(actor: Actor, proposed: Sequence[Grant]) -> Effect:
    words = Wording.of(actor)
    now, then = team_grants(actor), team_grants(actor, proposed)
    people = {
        member.user.username: Difference.between(
            map(words.right, now.get(member, [])), map(words.right, held)
        )
        for member, held in then.items()
    }
    return Effect(
        Difference.between(
            map(words.sentence, actor.authority.grants), map(words.sentence, proposed)
        ),
        {name: difference for name, difference in people.items() if difference},
        [
            f"Nobody could {group.duty.phrase}: {describe(actor, group)}."
            for group in stranded(actor, then)
        ],
        sum(group.questions for group in stranded(actor, now)),
        team_findings(actor, proposed),
    )
