"""Inspect's logs: a sample is a record, an epoch a repeat, and a scorer a criterion."""

import copy
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pydantic

from metis_review.errors import BadInputError
from metis_review.formats import limits
from metis_review.formats.archives import open_zip
from metis_review.formats.json_lines import parse_json
from metis_review.formats.tools import messages
from metis_review.formats.tools.results import Reply, Results, Score, Task, as_text, verdict_of
from metis_review.formats.tools.shapes import Id, Shape, listed, storable
from pipeline.contracts import Step

NAME = "Inspect"
HEADERS = ("header.json", "_journal/start.json")  # a log that was cut short has only the second
ZSTANDARD = 93
REFERENCES = ("attachment", "tc")


class Evaluation(Shape):
    task: str
    model: str


class Totals(Shape):
    total_samples: int = 0


class Header(Shape):
    eval: Evaluation
    results: Totals = pydantic.Field(default_factory=Totals)


class Scored(Shape):
    value: Any = None  # null where Inspect wrote NaN
    explanation: str = ""


class Usage(Shape):
    total_tokens: int = 0


class Output(Shape):
    choices: list[Any] = []
    usage: Usage = pydantic.Field(default_factory=Usage)
    error: str = ""


class Failure(Shape):
    message: str = ""


class Transcript(Shape):
    content: dict[str, str] = {}


class Sample(Shape):
    id: Id
    epoch: int = 1
    input: Any
    target: Any = None
    choices: list[str] = []
    messages: list[Any] = []
    output: Output = pydantic.Field(default_factory=Output)
    scores: dict[str, Scored] = {}
    error: Failure | None = None
    model_usage: dict[str, Usage] = {}
    total_time: float = 0
    attachments: dict[str, str] = {}
    transcript: Transcript = pydantic.Field(default_factory=Transcript)


def recognises(document: dict[str, Any]) -> bool:
    return isinstance(document.get("eval"), dict) and "task" in document["eval"]


def is_archive(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            names = archive.namelist()
    except (zipfile.BadZipFile, NotImplementedError, UnicodeDecodeError):
        return False
    has_samples = any(name.startswith(("samples/", "_journal/")) for name in names)
    return has_samples and any(name in names for name in HEADERS)


def read(documents: Iterable[dict[str, Any]]) -> Results:
    results = Results(NAME)
    for document in documents:
        _read_log(document, listed(document.get("samples")), results)
    return results


def read_archive(path: Path) -> Results:
    results = Results(NAME)
    with open_zip(path, limits.LOG_BYTES) as archive:
        names = dict.fromkeys(archive.namelist())  # a retried sample is written twice
        header = _member(archive, next(name for name in HEADERS if name in names))
        samples = (name for name in names if name.startswith("samples/") and name[-1] != "/")
        _read_log(header, (_member(archive, name) for name in samples), results)
    return results


def _member(archive: zipfile.ZipFile, name: str) -> Any:
    member = archive.getinfo(name)
    limits.check_size(member.file_size)
    if member.compress_type == ZSTANDARD:
        content = _unpack_zstandard(archive, member)
    else:
        with archive.open(member) as file:
            content = file.read(member.file_size + 1)
    value = parse_json(content.decode())
    if isinstance(value, dict):
        value.pop("events", None)  # most of a log, and a repetition of the messages
    return storable(value)


def _unpack_zstandard(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """`zipfile` reads this method only from Python 3.14, so it is asked for the packed bytes."""
    import zstandard

    packed = copy.copy(member)
    packed.compress_type, packed.file_size = zipfile.ZIP_STORED, member.compress_size
    del packed.CRC
    try:
        with archive.open(packed) as source:
            reader = zstandard.ZstdDecompressor().stream_reader(source, read_across_frames=True)
            content = reader.read(member.file_size + 1)  # no further than it says that it is
    except zstandard.ZstdError:
        raise zipfile.BadZipFile from None
    if (len(content), zlib.crc32(content)) != (member.file_size, member.CRC):
        raise zipfile.BadZipFile
    return content


def _read_log(given: Any, samples: Iterable[Any], results: Results) -> None:
    header, attached = Header.at("the header", given), _Attachments()
    tasks = [
        _task(header.eval, attached.resolved(Sample.at(f"sample {number}", sample)))
        for number, sample in enumerate(samples, 1)
    ]
    results.tasks += sorted(tasks, key=lambda task: (len(task.name), task.name, task.where))
    if (missing := header.results.total_samples - len(tasks)) > 0:
        results.notes["Samples that the log counts but does not hold"] += missing


class _Attachments:
    """Puts long texts back where a sample only refers to them."""

    def __init__(self) -> None:
        self.characters = 0

    def resolved(self, sample: Sample) -> Sample:
        texts = sample.attachments | sample.transcript.content
        sample.input, sample.messages, sample.output.choices = self._filled(
            [sample.input, sample.messages, sample.output.choices], texts
        )
        return sample

    def _filled(self, value: Any, texts: dict[str, str]) -> Any:
        if isinstance(value, dict):
            return {key: self._filled(part, texts) for key, part in value.items()}
        if isinstance(value, list):
            return [self._filled(part, texts) for part in value]
        scheme, _, key = value.partition("://") if isinstance(value, str) else ("", "", "")
        if scheme not in REFERENCES or key not in texts:
            return value
        self.characters += len(texts[key])
        if self.characters > limits.FILE_BYTES:
            size = limits.FILE_BYTES // limits.MB
            raise BadInputError(f"its attachments expand to more than {size} MB; split it")
        return texts[key]


def _task(evaluation: Evaluation, sample: Sample) -> Task:
    question = sample.input
    if not isinstance(question, str):
        question = messages.question_in(messages.messages_in(question, "user"))
    error = (sample.error.message or "It errored.") if sample.error else sample.output.error
    last = next(iter(messages.messages_in(sample.output.choices, "assistant")), None)
    usages = sample.model_usage.values() or [sample.output.usage]
    reply = Reply(
        evaluation.model,
        **messages.answer_in(last, error),
        steps=tuple(_steps(evaluation.model, messages.messages_in(sample.messages, "user"))),
        scores=tuple(_scores(sample)),
        repeat=sample.epoch,
        tokens=sum(usage.total_tokens for usage in usages),
        seconds=sample.total_time,
        metadata={"target": sample.target},
    )
    where = f"sample {sample.id}, epoch {sample.epoch}"
    text = "\n".join([question, *(f"- {choice}" for choice in sample.choices)])
    return Task(where, f"{evaluation.task}-{sample.id}", text, replies=(reply,))


def _steps(model: str, conversation: list[messages.Message]) -> Iterator[Step]:
    replies = messages.tool_replies(conversation)
    for at, message in enumerate(conversation):
        if message.role == "assistant":
            yield messages.model_step(model, conversation[max(at - 1, 0) : at], message)
            yield from messages.tool_steps(message.calls, replies)


def _scores(sample: Sample) -> Iterator[Score]:
    for scorer, scored in sample.scores.items():
        parts = scored.value if isinstance(scored.value, dict) else {scorer: scored.value}
        for criterion, value in parts.items():
            said = "Not scored." if value is None else f"Scored {as_text(value)}."
            yield Score(criterion, verdict_of(value), f"{said} {scored.explanation}")
