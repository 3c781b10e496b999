"""A team's own program, started afresh in the sandbox for each case."""

import hashlib
import shutil
import tempfile
import weakref
from itertools import count
from pathlib import Path
from typing import Annotated, Any, Literal

import pydantic

from pipeline.agents import files, protocol
from pipeline.agents.broker import Broker
from pipeline.agents.own import MEGABYTE, OwnAgent, OwnAgentConfig
from pipeline.agents.protocol import NoAnswerError, Reply
from pipeline.agents.sandbox.confinement import Confinement
from pipeline.agents.sandbox.process import Process, check_isolation
from pipeline.contracts import Agent, Answer, Document, Outcome, Step
from pipeline.environment import Environment
from pipeline.errors import UnavailableError
from pipeline.providers.settings import AnthropicSettings
from pipeline.rubric import Field, Rubric

Word = Annotated[str, pydantic.StringConstraints(pattern=r"^[^\x00]*$")]


class CommandConfig(OwnAgentConfig):
    sources = ("agents/broker.py", "agents/protocol.py")

    backend: Literal["command"]
    command: Annotated[tuple[Word, ...], pydantic.Field(min_length=1)]
    files: Path
    # Taken when the config is first read, and stored with it.
    fingerprint: Annotated[str, pydantic.Field(validate_default=True)] = ""
    model: AnthropicSettings | None = None
    tools: dict[str, pydantic.JsonValue] = {}
    memory_mb: Annotated[int, pydantic.Field(ge=32, le=65_536)] = 1024
    processes: Annotated[int, pydantic.Field(ge=1, le=1024)] = 64
    scratch_mb: Annotated[int, pydantic.Field(ge=0, le=1024)] = 0
    requests: Annotated[int, pydantic.Field(ge=0, le=1000)] = 50

    @pydantic.field_validator("files")
    @classmethod
    def _is_absolute(cls, folder: Path) -> Path:
        return folder.expanduser().absolute()

    @pydantic.field_validator("fingerprint")
    @classmethod
    def _is_taken_once(cls, given: str, info: pydantic.ValidationInfo) -> str:
        if given or "files" not in info.data:
            return given
        try:
            files.check_folder(info.data["files"], files.private_folders())
            return files.fingerprint(info.data["files"])
        except OSError as error:
            raise ValueError(f"{error.filename} cannot be read: {error.strerror}") from None

    @property
    def destination(self) -> str | None:
        return self.model.destination if self.model else None

    def digest(self) -> str:
        """Neither the folder's place nor the model's price changes an answer."""
        rest = self.model_copy(update={"files": Path(), "model": None})
        parts = OwnAgentConfig.digest(rest) + (self.model.digest() if self.model else "")
        return hashlib.sha256(parts.encode()).hexdigest()

    def open(self, environment: Environment) -> Agent:
        return CommandAgent(self, environment)


class CommandAgent(OwnAgent):
    def __init__(self, config: CommandConfig, environment: Environment) -> None:
        self._config = config
        self._environment = environment
        private = files.private_folders([environment.models.parent, *environment.private])
        self._confinement = Confinement(
            files=self._verified_copy(private),
            private=(*private, Path.home().resolve()),
            seconds=config.timeout,
            memory=config.memory_mb * MEGABYTE,
            processes=config.processes,
            scratch=config.scratch_mb * MEGABYTE,
        )
        check_isolation(self._confinement, config.command[0])
        self._model = config.model.open_model(environment) if config.model else None

    def _verified_copy(self, private: list[Path]) -> Path:
        """Running from a copy keeps an edit made during the run from reaching it."""
        folder, copy = self._config.files, Path(tempfile.mkdtemp(prefix="metis-agent-"))
        weakref.finalize(self, shutil.rmtree, copy, ignore_errors=True)
        try:
            files.check_folder(folder, private)
            files.copy(folder, copy)
        except (OSError, ValueError) as error:
            raise UnavailableError(f"The agent's files cannot be used: {error}.") from None
        if files.fingerprint(copy) != self._config.fingerprint:
            raise UnavailableError(
                f"The files in {folder} have changed since this candidate was registered. "
                "Restore them, or register them as a new candidate."
            )
        return copy

    def attempt(
        self, rubric: Rubric, document: Document, field: Field, observed: list[Step]
    ) -> Answer:
        config = self._config
        case = protocol.case(rubric, document, field) | {"tools": config.permitted_tools}
        matter_records = self._environment.matter_records
        broker = Broker(document, matter_records, config.tools, self._model, observed)
        result: Reply | NoAnswerError
        try:
            with Process(self._confinement, config.command, observed) as process:
                reply = self._converse(process, case, broker)
            within_limits = process.limit in ("", "time")  # it may linger after its answer
            result = reply if reply and within_limits else self._failure(process)
        except NoAnswerError as failure:
            result = failure
        spent = {"calls": broker.calls, "tokens": broker.tokens, "cost": broker.cost}
        return result.answer(field, observed).model_copy(update=spent)

    def _converse(self, process: Process, case: dict[str, Any], broker: Broker) -> Reply | None:
        """Reads to the end, since what an agent attempts after its answer counts too."""
        config, reply = self._config, None
        allowance, requests = config.output_bytes, count(1)
        process.send(case)
        while line := process.receive(allowance + 1):
            if (allowance := allowance - len(line)) < 0:
                raise config.too_long()
            if line.isspace():
                continue
            message = protocol.read_line(line)
            if isinstance(message, Reply):
                if reply:
                    raise NoAnswerError(Outcome.MALFORMED, "It answered twice.")
                reply = message
                process.dismiss()
            elif next(requests) > config.requests:
                raise NoAnswerError(Outcome.FAILED, f"It made over {config.requests} requests.")
            else:
                process.send(broker.serve(message))
        process.wait()
        return reply

    def _failure(self, process: Process) -> NoAnswerError:
        config = self._config
        if process.limit == "time":
            return config.too_late()
        reason = {
            "memory": f"It used more than {config.memory_mb} MB of memory.",
            "processes": f"It ran more than {config.processes} processes and threads.",
        }.get(process.limit, f"It ended with status {process.status} before it answered.")
        return NoAnswerError(Outcome.FAILED, reason, process.stderr or None)
