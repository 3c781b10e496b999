"""Claude in all three roles."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

import pydantic

from pipeline.backends import prompts
from pipeline.configuration import DRIVER, AgentConfig
from pipeline.contracts import Agent, Document, Outcome
from pipeline.environment import Environment
from pipeline.l4.driver import Driver
from pipeline.l4.roles import Bounce, Critique, Finding, Proposal, Reply, Review, S
from pipeline.providers.model import Model, Prompt, record_context
from pipeline.providers.settings import AnthropicSettings
from pipeline.rubric import Field, Rubric

CHARACTERS_PER_TOKEN = 3.5
REPLY_TOKENS_PER_FIELD = 150
SHORTEST_CACHED_TOKENS = 1024


class AnthropicConfig(AnthropicSettings, AgentConfig):
    sources = (*DRIVER, "backends/anthropic.py", "backends/prompts.py", "providers/model.py")

    backend: Literal["anthropic"]
    fields_per_call: pydantic.PositiveInt | Literal["all"] = "all"

    def open(self, environment: Environment) -> Agent:
        size = None if self.fields_per_call == "all" else self.fields_per_call
        return Driver(ModelBackend(self.open_model(environment)), self.critic, size)

    def estimate_cost(self, rubric: Rubric, record_lengths: Iterable[int]) -> Decimal:
        count, rate = len(rubric.fields), self.expected_challenge_rate
        size = count if self.fields_per_call == "all" else min(self.fields_per_call, count)
        # The share of fields that each step sees: triage, classify, critic, bounce, critic.
        shares: dict[str, list[float]] = {
            "off": [1],
            "gated": [1, 1, rate, rate],
            "open": [1, 1, 1, rate, rate],
        }
        steps = shares[self.critic]
        calls = math.ceil(count / size) * sum(1 - (1 - share) ** size for share in steps)
        tasks = self.price.of(
            fresh=_tokens(sum(steps) * len(prompts.classify(rubric, rubric.fields))),
            output=round(sum(steps) * count * REPLY_TOKENS_PER_FIELD),
        )
        preamble = len(prompts.SYSTEM) + len(str(prompts.SCHEMA))
        costs = (tasks + self._reading(_tokens(preamble + n), calls) for n in record_lengths)
        return sum(costs, Decimal(0))

    def _reading(self, tokens: int, calls: float) -> Decimal:
        if tokens < SHORTEST_CACHED_TOKENS:
            return self.price.of(fresh=round(tokens * calls))
        return self.price.of(written=tokens, read=round(tokens * (calls - 1)))


def _tokens(characters: float) -> int:
    return math.ceil(characters / CHARACTERS_PER_TOKEN)


class Entry(pydantic.BaseModel):
    """What the reply says of one field. Its other keys are the role's statement."""

    model_config = pydantic.ConfigDict(extra="allow")

    field: str
    quotes: list[str]

    def statement(self, kind: type[S]) -> S:
        said = self.model_dump(exclude={"field", "quotes"})
        if said.get("label") == "":
            said["label"] = None
        evidence = [{"quote": quote} for quote in self.quotes if quote.strip()]
        return kind.model_validate(said | {"evidence": evidence})


LISTS = pydantic.TypeAdapter(dict[str, list[Entry]])


@dataclass(frozen=True)
class ModelBackend:
    model: Model

    def triage(self, rubric: Rubric, document: Document, fields: Sequence[Field]) -> Reply[Finding]:
        return self._ask(document, prompts.triage(rubric, fields), "findings", Finding)

    def classify(
        self, rubric: Rubric, document: Document, fields: Sequence[Field]
    ) -> Reply[Proposal]:
        return self._ask(document, prompts.classify(rubric, fields), "answers", Proposal)

    def criticise(
        self, rubric: Rubric, document: Document, reviews: Sequence[Review]
    ) -> Reply[Critique]:
        return self._ask(document, prompts.criticise(rubric, reviews), "reviews", Critique)

    def reclassify(
        self, rubric: Rubric, document: Document, bounces: Sequence[Bounce]
    ) -> Reply[Proposal]:
        return self._ask(document, prompts.reclassify(rubric, bounces), "answers", Proposal)

    def _ask(self, document: Document, task: str, key: str, kind: type[S]) -> Reply[S]:
        prompt = Prompt(task, prompts.SYSTEM, record_context(document), prompts.SCHEMA)
        completion = self.model.complete(prompt)
        reply: Reply[S] = Reply(raw=completion.text, tokens=completion.tokens, cost=completion.cost)
        if completion.outcome != Outcome.ANSWERED:
            return replace(reply, failure=completion.outcome, error=completion.error)
        try:
            entries = LISTS.validate_json(completion.text).get(key, [])
            said = {(entry.field, entry.statement(kind)) for entry in entries}
        except pydantic.ValidationError:
            return replace(reply, error="The reply does not follow the schema.")
        times = Counter(field for field, _ in said)
        return replace(
            reply,
            statements={field: statement for field, statement in said if times[field] == 1},
            error="The reply leaves this field out, or answers it in two ways.",
        )
