"""`metis study`, which needs no server, no database and no home."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from metis_review.cli.output import Json, report
from metis_review.errors import BadInputError

if TYPE_CHECKING:
    from metis_review.study.results import Rate, Result


def study(
    folder: Annotated[Path, typer.Argument(help="A study folder, with labels.")],
    candidate: Annotated[
        str, typer.Option(help="Whose errors to seek; others are second opinions.")
    ],
    budget: Annotated[float, typer.Option(help="The share of cases that each arm reviews.")] = 0.1,
    seed: Annotated[int, typer.Option(help="Fixes random draws and ties.")] = 0,
    history: Annotated[Path | None, typer.Option(help="An earlier, fully reviewed folder.")] = None,
    minutes: Annotated[float, typer.Option(help="A reviewer's minutes for one question.")] = 3,
    as_json: Json = False,
) -> None:
    """Replay review policies on labelled cases, and compare the errors that each finds."""
    import pydantic

    from metis_review.formats.problems import describe
    from metis_review.rules.policy import Policy
    from metis_review.study.folders import read_study
    from metis_review.study.replay import replay
    from metis_review.study.settings import Settings

    try:
        settings = Settings(budget=budget, seed=seed, minutes_per_question=minutes)
    except pydantic.ValidationError as error:
        raise BadInputError(describe(error)) from None
    result = replay(*read_study(folder, candidate, history), settings, Policy())
    report(result.model_dump(mode="json"), _in_words(result), as_json)


def _in_words(result: "Result") -> str:
    rows = [("Arm", "Questions", "Records", "Found", "Serious errors that escape (95% by matter)")]
    rows += [
        (name, f"{arm.questions}", f"{arm.records_opened}", f"{arm.found}", _rate(arm.escaped))
        for name, arm in result.arms.items()
    ]
    minutes = result.arms["controller"].estimated_minutes
    return "\n".join(
        [
            f"{result.cases:,} cases in {result.matters:,} matters hold {result.errors:,} errors, "
            f"{result.serious_errors:,} of them serious. Not scored: {result.unscored:,}. "
            f"Cases of history: {result.history_cases:,}.",
            "",
            *("{:<18} {:>9} {:>8} {:>6}  {}".format(*row) for row in rows),
            "",
            f"Each reviewing arm takes about {minutes:,.0f} minutes; judge-only takes none.",
            f"Answered without abstaining: {_rate(result.coverage)}.",
            f"Wrong among those: {_rate(result.errors_among_answered)}.",
            *(
                f"Errors that the judge {judge} accepted: {_rate(rate)}."
                for judge, rate in result.false_acceptance.items()
            ),
            f"Not measured: {'; '.join(result.not_measured).lower()}.",
            *result.warnings,
        ]
    )


def _rate(rate: "Rate") -> str:
    return f"{rate.count:,} of {rate.of:,}, {rate.in_words}"
