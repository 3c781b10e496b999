"""How to reach Claude, or a compatible server, and what it costs."""

import os
from decimal import Decimal
from typing import Annotated

import pydantic

from pipeline.configuration import Concurrency, Config, KeyVariable
from pipeline.environment import Environment
from pipeline.errors import UnavailableError
from pipeline.providers.model import Model
from pipeline.rubric import Part

Dollars = Annotated[Decimal, pydantic.Field(ge=0)]

CACHE_WRITE, CACHE_READ = Decimal("1.25"), Decimal("0.1")  # times the price of input


class Price(Part):
    """US dollars for a million tokens."""

    input: Dollars
    output: Dollars

    def of(self, *, fresh: int = 0, written: int = 0, read: int = 0, output: int = 0) -> Decimal:
        weighted_input = fresh + written * CACHE_WRITE + read * CACHE_READ
        return (weighted_input * self.input + output * self.output) / 1_000_000


class AnthropicSettings(Config):
    model: Annotated[str, pydantic.Field(min_length=1)] = "claude-sonnet-5-6"
    base_url: pydantic.HttpUrl = pydantic.HttpUrl("https://api.anthropic.com")
    api_key_env: KeyVariable = "ANTHROPIC_API_KEY"
    price: Price = Price(input=Decimal(3), output=Decimal(15))
    max_tokens: Annotated[int, pydantic.Field(ge=1, le=128_000)] = 8192
    timeout: Annotated[float, pydantic.Field(gt=0, le=3600)] = 300
    retries: Annotated[int, pydantic.Field(ge=0, le=10)] = 3
    concurrency: Concurrency = 8

    @pydantic.field_validator("base_url")
    @classmethod
    def _holds_no_secret(cls, url: pydantic.HttpUrl) -> pydantic.HttpUrl:
        if url.username or url.password or url.query or url.fragment:
            raise ValueError("give a plain address, and name the key's variable in api_key_env")
        return url

    @pydantic.model_validator(mode="before")
    @classmethod
    def _another_model_has_its_own_price(cls, given: object) -> object:
        usual = cls.model_fields["model"].default
        if isinstance(given, dict) and given.get("model", usual) != usual and "price" not in given:
            raise ValueError(
                "a budget needs this model's price: add price: {input: …, output: …}, "
                "in US dollars for a million tokens"
            )
        return given

    @property
    def destination(self) -> str:
        return str(self.base_url).rstrip("/")

    def open_model(self, environment: Environment) -> Model:
        key = os.environ.get(self.api_key_env, "").strip()
        if not key:
            raise UnavailableError(
                f"There is no key for {self.destination}. "
                f"Set {self.api_key_env} in the worker's environment and start it again."
            )
        from pipeline.providers.claude import Claude  # the SDK is slow to import

        return Claude(self, key, environment.budget)
