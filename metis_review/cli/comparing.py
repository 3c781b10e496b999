from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from metis_review.cli.output import Json, report
from metis_review.cli.session import Project, operator_of

if TYPE_CHECKING:
    from metis_review.reports.clusters import Account
    from metis_review.reports.comparison import Comparison
    from metis_review.reports.outcomes import Outcomes
    from metis_review.stats.intervals import Rate


def compare(
    incumbent: str,
    candidate: str,
    project: Project,
    cluster: Annotated[
        str, typer.Option(help="Ids of the records that it was meant to fix, with commas between.")
    ] = "",
    against: Annotated[
        Literal["gold", "model"], typer.Option(help="`model` ignores gold for a model's labels.")
    ] = "gold",
    as_json: Json = False,
) -> None:
    """Show what a candidate fixed and broke, and at what cost."""
    operator = operator_of(project)
    from metis_review.reports import comparison
    from metis_review.reports.clusters import account_for
    from metis_review.reports.pairs import Pairing
    from metis_review.runs.access import access_candidate

    both = (access_candidate(operator, incumbent), access_candidate(operator, candidate))
    pairing = Pairing(operator, *both, use_gold=against == "gold")
    found = comparison.compare(pairing)
    accounts = account_for(pairing, found, cluster) if cluster else {}
    report(_as_json(found, accounts), "\n".join(_as_text(found, accounts)), as_json)


def _as_json(found: "Comparison", accounts: dict[str, "Account"]) -> dict[str, Any]:
    return {
        "fields": {each.id: each.as_json() for each in found.scored},
        "calls_per_record": found.candidate.calls_per_record,
        "cost_multiplier": found.cost_multiplier,
        "challenge_rate": found.candidate.challenge_rate,
        "warnings": found.red_flags + found.cautions,
        "incumbent": _usage(found.incumbent),
        "candidate": _usage(found.candidate),
        "cluster": {field: asdict(account) for field, account in accounts.items()},
        "slices": [
            {
                "by": by,
                "value": value,
                "kind": kind,
                "n": c.total,
                "fixed": c.fixed,
                "broke": c.broke,
            }
            for by, value, kind, c in found.scored_slices
        ],
        "hurts": [way._asdict() | {"expected": dict(way.expected)} for way in found.hurts],
        "changes": [each.as_json() for listed in found.listed.values() for each in listed],
        "not_measured": found.not_measured,
    }


def _usage(side: "Outcomes") -> dict[str, Any]:
    names = ("name", "records", "challenged_records", "challenge_rate", "expected_challenge_rate")
    rates = ("calls_per_record", "cost_per_record", "seconds_per_record")
    counts = {"outcomes": side.by_outcome, "statuses": side.statuses}
    return {name: getattr(side, name) for name in (*names, *rates)} | counts


def _as_text(found: "Comparison", accounts: dict[str, "Account"]) -> Iterator[str]:
    yield f"{found.incumbent.name} → {found.candidate.name}\n"
    width = max((len(each.id) for each in found.scored), default=0)
    for each in found.scored:
        line = f"{each.id:{width}}  fixed {each.counts.fixed:,}, broke {each.counts.broke:,}"
        if paired := each.paired:
            rates = f"{_rate(paired.before)} → {_rate(paired.after)}"
            yield f"{line}; {rates}; p = {each.by_matter.p_value:.4f}: {each.verdict}"
        else:
            yield f"{line}, among {each.counts.total:,} labelled cases"
    yield ""
    for side in (found.incumbent, found.candidate):
        forms = (
            ("{:.2f} calls a record", side.calls_per_record),
            ("${:.4f} a record", side.cost_per_record),
            ("{:.1%} challenged", side.challenge_rate),
        )
        if known := [form.format(value) for form, value in forms if value is not None]:
            yield f"{side.name}: {', '.join(known)}"
    sections = {
        "The named cluster": [
            f"{field}: challenged {len(a.challenged)}, "
            f"fixed {len(a.fixed)}, broke {len(a.broke)}, still wrong: "
            f"{', '.join(a.still_wrong) or 'none'}. Elsewhere it fixed {a.fixed_elsewhere:,} "
            f"and broke {a.broke_elsewhere:,}."
            for field, a in accounts.items()
        ],
        "How it breaks right answers": [
            f"{way.field}: {way.cases:,} now say {way.answered}" for way in found.hurts
        ],
        "Slices": [
            f"{by} {value}, {kind}s: fixed {c.fixed:,}, broke {c.broke:,} of {c.total:,}"
            for by, value, kind, c in found.scored_slices
        ],
        "Red flags": found.red_flags,
        "Warnings": found.cautions,
        "Not measured": found.not_measured,
    }
    for title, lines in sections.items():
        if lines:
            yield "\n  ".join([f"\n{title}", *lines])


def _rate(rate: "Rate") -> str:
    return f"{rate.count:,}/{rate.total:,} ({rate.interval.lower:.1%} to {rate.interval.upper:.1%})"
