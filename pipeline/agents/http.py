"""A team's own service, which runs outside the sandbox."""

import os
from typing import Literal

import pydantic

from pipeline.agents.own import OwnAgentConfig
from pipeline.configuration import Concurrency, KeyVariable
from pipeline.contracts import Agent
from pipeline.environment import Environment
from pipeline.errors import UnavailableError


class HttpConfig(OwnAgentConfig):
    sources = ("agents/protocol.py",)

    backend: Literal["http"]
    url: pydantic.HttpUrl
    version: str = pydantic.Field(default="", coerce_numbers_to_str=True)  # as the team names it
    api_key_env: KeyVariable | None = None
    concurrency: Concurrency = 4

    @pydantic.field_validator("url")
    @classmethod
    def _is_plain(cls, url: pydantic.HttpUrl) -> pydantic.HttpUrl:
        if any((url.username, url.password, url.query, url.fragment)):
            raise ValueError("give the address without a password or query; see api_key_env")
        return url

    @property
    def destination(self) -> str:
        return str(self.url).rstrip("/")

    def open(self, environment: Environment) -> Agent:
        from pipeline.agents.remote import RemoteAgent  # the HTTP client is slow to import

        key = os.environ.get(self.api_key_env or "", "").strip()
        if self.api_key_env and not key:
            raise UnavailableError(f"Set {self.api_key_env} in the worker's environment.")
        return RemoteAgent(self, key)
