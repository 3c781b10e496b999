"""What a run is likely to cost, in US dollars, and the budget that it gets unless given one."""

import math
from decimal import Decimal

from django.db.models.functions import Length

from metis_review.runs.models import Run
from metis_review.runs.scope import records_of
from pipeline.agents.command import CommandConfig
from pipeline.backends.anthropic import CHARACTERS_PER_TOKEN, AnthropicConfig
from pipeline.configuration import Config
from pipeline.providers.settings import AnthropicSettings

SAMPLE = 500
TASK_TOKENS, REPLY_TOKENS = 1000, 400
LONG_PROMPT_TOKENS = 10_000


def paid_model(config: Config | None) -> AnthropicSettings | None:
    if isinstance(config, CommandConfig):
        return config.model
    return config if isinstance(config, AnthropicSettings) else None


def estimate(run: Run) -> Decimal:
    """From the newest records' lengths. A judge or a team's agent is taken to call once a case."""
    config, rubric = run.machine.settings, run.rubric.rubric
    if not (model := paid_model(config)) or not run.total:
        return Decimal(0)
    lengths = list(records_of(run).order_by("-id").values_list(Length("text"), flat=True)[:SAMPLE])
    if not isinstance(config, AnthropicConfig):
        tokens = math.ceil(sum(lengths) / len(lengths) / CHARACTERS_PER_TOKEN) + TASK_TOKENS
        calls = math.ceil(run.total * (1 + run.swap_share)) if run.rival else run.total
        return calls * model.price.of(fresh=tokens, output=REPLY_TOKENS)
    if run.cases:
        per_record = math.ceil(len(run.cases) / len({record_id for record_id, _ in run.cases}))
        rubric = rubric.model_copy(update={"fields": rubric.fields[:per_record]})
    return config.estimate_cost(rubric, lengths) * run.total / (len(lengths) * len(rubric.fields))


def budget_to_finish(run: Run) -> Decimal:
    """The usual budget for the cases that are left, on top of what has gone."""
    each = run.spent / run.done if run.done else run.estimate / max(run.total, 1)
    return math.ceil(run.spent + run.lost) + usual_budget(run, each * (run.total - run.done))


def usual_budget(run: Run, likely: Decimal) -> Decimal:
    """Twice the estimate, and room for calls under way, which count at their worst case."""
    config = run.machine.settings
    if not config or not (model := paid_model(config)):
        return Decimal(0)
    worst_call = model.price.of(written=LONG_PROMPT_TOKENS, output=model.max_tokens)
    return Decimal(math.ceil(2 * likely + 3 * min(config.concurrency, run.total) * worst_call))
