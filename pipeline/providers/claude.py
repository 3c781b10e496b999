"""Completions through the Anthropic SDK, within a budget and a bound on concurrent calls."""

import random
import threading
import time
from decimal import Decimal
from typing import Any

import anthropic
import httpx2
import pydantic
from anthropic.types import Message

from pipeline.budget import Budget
from pipeline.contracts import Outcome
from pipeline.errors import BudgetSpentError, UnavailableError
from pipeline.providers.model import Completion, Prompt, as_data
from pipeline.providers.settings import AnthropicSettings

OUTCOMES: dict[str | None, Outcome] = {
    "end_turn": Outcome.ANSWERED,
    "max_tokens": Outcome.TRUNCATED,
    "model_context_window_exceeded": Outcome.TRUNCATED,
    "pause_turn": Outcome.TRUNCATED,
    "refusal": Outcome.REFUSED,
}
SPENT_ACCOUNT = ("enforced_spend_limit_reached", "credit balance is too low")
MISCONFIGURED = {401, 403, 404}
BUSY = {429, 502, 503, 529}
LONGEST_WAIT = 60
PROVIDER_PREAMBLE_TOKENS = 1000  # what the provider may add to explain a schema


class Claude:
    def __init__(self, settings: AnthropicSettings, key: str, budget: Budget) -> None:
        self._settings = settings
        self._budget = budget
        self._slots = threading.BoundedSemaphore(settings.concurrency)
        self._client = anthropic.Anthropic(
            api_key=key,
            base_url=settings.destination,
            timeout=settings.timeout,
            # The SDK's own retries would spend outside the budget, and wait without limit.
            max_retries=0,
            # A redirect would take the record to an address that nobody allowed.
            http_client=anthropic.DefaultHttpxClient(follow_redirects=False),
        )

    def complete(self, prompt: Prompt) -> Completion:
        request, retried = self._request(prompt), 0
        while True:
            try:
                return self._call(request)
            except anthropic.APIError as error:
                if retried == self._settings.retries or not _may_pass(error):
                    return self._give_up(error, request)
                time.sleep(_wait(error, retried))
                retried += 1

    def _request(self, prompt: Prompt) -> dict[str, Any]:
        content: list[dict[str, Any]] = [{"type": "text", "text": prompt.text}]
        if prompt.context:
            cached = {
                "type": "text",
                "text": prompt.context,
                "cache_control": {"type": "ephemeral"},
            }
            content.insert(0, cached)
        request: dict[str, Any] = {
            "model": self._settings.model,
            "max_tokens": self._settings.max_tokens,
            "messages": [{"role": "user", "content": content}],
        }
        if prompt.system:
            request["system"] = prompt.system
        if prompt.schema:
            request["output_config"] = {"format": {"type": "json_schema", "schema": prompt.schema}}
        return request

    def _worst_case(self, request: dict[str, Any]) -> Decimal:
        """No token is shorter than a byte."""
        tokens = len(as_data(**request).encode()) + PROVIDER_PREAMBLE_TOKENS
        return self._settings.price.of(written=tokens, output=self._settings.max_tokens)

    def _call(self, request: dict[str, Any]) -> Completion:
        with self._slots, self._budget.reserve(self._worst_case(request)) as charge:
            try:
                body = self._client.messages.with_raw_response.create(**request).read()
            except anthropic.APIError as error:
                if _was_free(error):
                    charge.amount = Decimal(0)
                raise
            try:
                completion = self._read(Message.model_validate_json(body))
            except pydantic.ValidationError:
                problem = "The server's reply is not a message of the Anthropic API."
                return Completion(Outcome.FAILED, error=problem, cost=charge.amount)
            charge.amount = completion.cost
            return completion

    def _read(self, message: Message) -> Completion:
        usage = message.usage
        tokens = {
            "fresh": usage.input_tokens,
            "written": usage.cache_creation_input_tokens or 0,
            "read": usage.cache_read_input_tokens or 0,
            "output": usage.output_tokens,
        }
        outcome = OUTCOMES.get(message.stop_reason, Outcome.MALFORMED)
        return Completion(
            outcome,
            text="".join(block.text for block in message.content if block.type == "text"),
            error="" if outcome == Outcome.ANSWERED else f"Stopped by {message.stop_reason}.",
            tokens=sum(tokens.values()),
            cost=self._settings.price.of(**tokens),
        )

    def _give_up(self, error: anthropic.APIError, request: dict[str, Any]) -> Completion:
        """Trouble with this request is an outcome. Trouble that any would meet holds the run."""
        settings, place = self._settings, self._settings.destination
        if _timed_out(error):
            problem = f"No reply came within {settings.timeout:g} seconds."
            return Completion(Outcome.TIMED_OUT, error=problem, cost=self._worst_case(request))
        if not isinstance(error, anthropic.APIStatusError):
            raise UnavailableError(f"{place} cannot be reached. Check base_url and the network.")
        status = error.status_code
        if _account_is_spent(error):
            raise BudgetSpentError(f"The account at {place} is spent. Add credit, then resume.")
        if status in MISCONFIGURED or status < 400:
            raise UnavailableError(
                f"{place} turned the call away (HTTP {status}). Check base_url, the key in "
                f"{settings.api_key_env}, and that it may use {settings.model}."
            )
        if status in BUSY:
            raise UnavailableError(f"{place} is busy (HTTP {status}). Resume the run later.")
        return Completion(Outcome.FAILED, error=error.message[:500])


def _never_connected(error: anthropic.APIError) -> bool:
    return isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout)


def _timed_out(error: anthropic.APIError) -> bool:
    return isinstance(error, anthropic.APITimeoutError) and not _never_connected(error)


def _was_free(error: anthropic.APIError) -> bool:
    """A call whose reply was lost on the way may still be billed."""
    return isinstance(error, anthropic.APIStatusError) or _never_connected(error)


def _account_is_spent(error: anthropic.APIStatusError) -> bool:
    return error.status_code == 402 or any(sign in str(error.body) for sign in SPENT_ACCOUNT)


def _may_pass(error: anthropic.APIError) -> bool:
    if not isinstance(error, anthropic.APIStatusError):
        return not _timed_out(error)
    transient = error.status_code in (408, 409, 429) or error.status_code >= 500
    return transient and not _account_is_spent(error)


def _wait(error: anthropic.APIError, retried: int) -> float:
    headers = error.response.headers if isinstance(error, anthropic.APIStatusError) else None
    asked = headers.get("retry-after", "") if headers else ""
    seconds = int(asked) if asked.isdecimal() else 2**retried * random.uniform(0.5, 1)
    return min(float(seconds), LONGEST_WAIT)
