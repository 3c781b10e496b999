"""What the critic may challenge. Code holds it to this, because a prompt did not."""

from collections.abc import Iterable

from pipeline.l4.roles import Critique, Finding, Review
from pipeline.quotes import locate
from pipeline.rubric import Field, Rule


def broken_rules(rules: Iterable[Rule], field: Field, label: str, finding: Finding) -> list[Rule]:
    """The gate: checkable rules that demand another label, given triage's verified quotes."""
    if finding.evidence:
        return []
    return [rule for rule in rules if demanded_label(rule, field) not in (None, label)]


def demanded_label(rule: Rule, field: Field) -> str | None:
    """The field's answer when nothing is stated, if the rule names one that the field can take."""
    try:
        return field.canonical(rule.check.label) if rule.check else None
    except ValueError:
        return None


def cited_rule(critique: Critique, review: Review, text: str) -> Rule:
    """The rule of a valid challenge. ValueError says why a challenge is invalid."""
    rule = next((rule for rule in review.rules if rule.id == critique.rule.strip()), None)
    if rule is None:
        raise ValueError("it cites no rule that applies here")
    if not critique.gap.strip():
        raise ValueError("it names no gap in the evidence")
    if not all(locate(text, citation) for citation in critique.evidence):
        raise ValueError("it quotes text that is not in the record")
    return rule
