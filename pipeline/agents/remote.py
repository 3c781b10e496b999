"""Posts one case to an `http` candidate, and waits a bounded time for a bounded reply."""

import asyncio
import ssl
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import httpx2

from pipeline.agents import protocol
from pipeline.agents.http import HttpConfig
from pipeline.agents.own import OwnAgent
from pipeline.agents.protocol import NoAnswerError
from pipeline.contracts import Answer, Document, Outcome, Step
from pipeline.errors import UnavailableError
from pipeline.rubric import Field, Rubric

# Any case would meet these, so they hold the run and count against no attempt.
TURNED_AWAY = {401, 403, 404, 405, 429, 502, 503}


class RemoteAgent(OwnAgent):
    def __init__(self, config: HttpConfig, key: str) -> None:
        self._config = config
        self._tls = ssl.create_default_context()
        # A compressed reply could unpack to far more than the limit.
        self._headers = {"Accept-Encoding": "identity"}
        if key:
            self._headers["Authorization"] = f"Bearer {key}"

    def attempt(
        self, rubric: Rubric, document: Document, field: Field, observed: list[Step]
    ) -> Answer:
        summary = (
            f"Ran at {self._config.destination}, outside the sandbox. Its trajectory is "
            "self-reported, and nothing that it did was observed or prevented."
        )
        observed.append(Step(name="outside-sandbox", summary=summary))
        case = protocol.case(rubric, document, field) | {"tools": self._config.permitted_tools}
        try:
            # Only cancellation bounds a whole exchange, and the caller's thread may have a loop.
            with ThreadPoolExecutor(1) as thread:
                body = thread.submit(asyncio.run, self._post(case)).result()
            return protocol.read_reply(body).answer(field, observed)
        except NoAnswerError as failure:
            return failure.answer(field, observed)

    async def _post(self, case: dict[str, Any]) -> bytes:
        config = self._config
        client = httpx2.AsyncClient(
            verify=self._tls,
            headers=self._headers,
            timeout=httpx2.Timeout(None, connect=min(10, config.timeout / 2)),
            follow_redirects=False,
            trust_env=False,
        )
        try:
            async with (
                asyncio.timeout(config.timeout),
                client,
                client.stream("POST", str(config.url), json=case) as response,
            ):
                return await self._read(response)
        except TimeoutError:
            raise config.too_late() from None
        except (httpx2.ConnectError, httpx2.ConnectTimeout):
            raise UnavailableError(
                f"{config.destination} cannot be reached. Check url, its certificate, and that "
                "the agent is running."
            ) from None
        except httpx2.HTTPError as error:
            # The error's own text may repeat a header, and so the key.
            reason = f"The exchange broke off ({type(error).__name__})."
            raise NoAnswerError(Outcome.FAILED, reason) from None

    async def _read(self, response: httpx2.Response) -> bytes:
        place, status = self._config.destination, response.status_code
        if 300 <= status < 400:
            raise UnavailableError(
                f"{place} redirects (HTTP {status}), and records follow no redirect. "
                "Register the agent with its final address."
            )
        if status in TURNED_AWAY:
            raise UnavailableError(
                f"{place} turned the case away (HTTP {status}). Check url, the key and the "
                "agent's load, then resume the run."
            )
        body = bytearray()
        async for chunk in response.aiter_raw():
            body += chunk
            if len(body) > self._config.output_bytes:
                raise self._config.too_long()
        if not response.is_success:
            said = protocol.excerpt(bytes(body))
            raise NoAnswerError(Outcome.FAILED, f"The agent replied HTTP {status}.", said)
        return bytes(body)
