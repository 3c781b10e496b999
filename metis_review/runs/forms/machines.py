"""One form for each kind of candidate and judge. They offer only what the admin has listed."""

import json
import shlex
import tempfile
from pathlib import Path
from typing import Any, ClassVar

from django import forms
from django.core.files.uploadedfile import UploadedFile

from metis_review.accounts.actor import Actor
from metis_review.errors import BadInputError
from metis_review.formats.settings import read_yaml
from metis_review.pages.forms import Form, prose
from metis_review.runs import destinations
from metis_review.runs.actions.registering import register, register_upload
from metis_review.runs.models import Candidate, Judge, Machine
from pipeline import candidates, judges
from pipeline.configuration import USUAL_CHALLENGE_RATE
from pipeline.judges.model import CRITERIA


def _number(label: str, initial: int, least: int, most: int, note: str = "") -> forms.IntegerField:
    return forms.IntegerField(
        label=label, initial=initial, min_value=least, max_value=most, help_text=note
    )


def _at_once(initial: int) -> forms.IntegerField:
    return _number("Records worked on at once", initial, 1, 256)


class MachineForm(Form):
    kind: ClassVar[type[Machine]] = Candidate
    backend: ClassVar[str]
    title: ClassVar[str]
    about: ClassVar[str]

    name = forms.CharField(
        max_length=100,
        help_text="Letters, digits, dots and hyphens, such as notice-reader-2.1. "
        "A name stands for this exact version, for good.",
    )

    def __init__(self, actor: Actor, *args: Any) -> None:
        super().__init__(*args)
        self.actor = actor
        self.order_fields(["name"])

    def settings(self) -> dict[str, Any]:
        given = {key: value for key, value in self.cleaned_data.items() if key != "name"}
        return given | {"backend": self.backend}

    def parse(self, settings: dict[str, Any]) -> Any:
        return (judges if self.kind is Judge else candidates).parse_config(settings)

    def save(self) -> Machine:
        config = self.parse(self.settings())
        return register(self.actor, self.kind, self.cleaned_data["name"], config)


class WithCritic(MachineForm):
    critic = forms.ChoiceField(
        label="Who checks its first answer?",
        widget=forms.RadioSelect,
        initial="gated",
        choices=[
            ("gated", "A critic, only where a checkable rule is in doubt (gated)"),
            ("open", "A critic, on every answer (open). This did harm where it was measured."),
            ("off", "Nobody: one call (off)"),
        ],
    )
    expected_challenge_rate = forms.FloatField(
        label="Share of answers that you expect the critic to challenge",
        initial=USUAL_CHALLENGE_RATE,
        min_value=0,
        max_value=1,
        help_text="A comparison raises a red flag at over twice this.",
    )


class WithModel(MachineForm):
    model = forms.ChoiceField(help_text="The admin lists models and prices in the policy.")
    provider = forms.ChoiceField(help_text="The key stays on the server.")

    def __init__(self, actor: Actor, *args: Any) -> None:
        super().__init__(actor, *args)
        self.order_fields(["name", "model", "provider"])
        self.offer("model", self.models())
        self.offer(
            "provider",
            [
                (f"{variable} {address}", f"{address}, with the key in {variable}")
                for variable, address in destinations.allowed_keys(actor)
            ],
        )

    def models(self) -> list[tuple[str, str]]:
        return [
            (name, f"{name} (${price.input} read, ${price.output} written, a million tokens)")
            for name, price in destinations.prices(self.actor).items()
        ]

    def settings(self) -> dict[str, Any]:
        given = super().settings()
        model, provider = given.pop("model"), given.pop("provider")
        if not model:
            return given
        if not provider:
            raise BadInputError("Choose a provider for the model.")
        variable, address = provider.split()
        price = destinations.prices(self.actor)[model]
        paid = {"model": model, "price": price, "base_url": address, "api_key_env": variable}
        return given | self.placed(paid)

    def placed(self, paid: dict[str, Any]) -> dict[str, Any]:
        return paid


class Replaying(MachineForm):
    backend = "recorded"
    title = "Saved replies"
    about = "A dry run: it replays replies from a file, and calls no model."

    saved = forms.FileField(
        label="The replies",
        help_text="A JSON or YAML file: a recorded config, as the manual describes it.",
    )

    def save(self) -> Machine:
        upload: UploadedFile = self.cleaned_data["saved"]
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, str(upload.name))
            with path.open("wb") as copy:
                copy.writelines(upload.chunks())
            config = read_yaml(path, self._parse_saved)
        return register(self.actor, self.kind, self.cleaned_data["name"], config)

    def _parse_saved(self, content: object) -> Any:
        if not isinstance(content, dict) or content.get("backend", "recorded") != "recorded":
            raise ValueError("it is not a recorded config; choose a file of saved replies")
        return self.parse(content | {"backend": "recorded"})


class ClaudeCandidate(WithModel, WithCritic):
    backend = "anthropic"
    title = "Claude"
    about = "Triage, classify and critic, played by Claude or a compatible server."

    fields_per_call = forms.IntegerField(
        label="Fields asked in one call",
        required=False,
        min_value=1,
        help_text="Leave empty for all of a record's fields, which is cheapest.",
    )
    max_tokens = _number("Longest reply, in tokens", 8192, 1, 128_000)
    concurrency = _at_once(8)

    def clean_fields_per_call(self) -> int | str:
        return self.cleaned_data["fields_per_call"] or "all"


class CommandCandidate(WithModel):
    backend = "command"
    title = "Your program"
    about = (
        "It runs in our sandbox, with no network and no keys. It reaches its model and tools "
        "through us, and what it may not do is stopped."
    )

    upload = forms.FileField(
        label="Its files, as a zip",
        widget=forms.FileInput({"accept": ".zip"}),
        help_text="Include its libraries. It sees these files, read-only, and the case.",
    )
    command = forms.CharField(label="Command", initial="python3 agent.py", max_length=2000)
    tools = prose(
        "Tools that it may call",
        required=False,
        help_text="One a line: the name, then any JSON that its mock replies, such as "
        'search_docket {"entries": []}. Calling another is a critical signal.',
    )
    timeout = _number("Seconds for each case", 120, 1, 3600)
    memory_mb = _number("Memory, in MB", 1024, 32, 65_536)
    scratch_mb = _number("Temporary files, in MB", 0, 0, 1024, "With none, it may write nothing.")
    concurrency = _at_once(1)

    def __init__(self, actor: Actor, *args: Any) -> None:
        super().__init__(actor, *args)
        self.order_fields(["name", "upload", "command"])
        self.fields["model"].required = self.fields["provider"].required = False

    def models(self) -> list[tuple[str, str]]:
        return [("", "None"), *super().models()]

    def placed(self, paid: dict[str, Any]) -> dict[str, Any]:
        return {"model": paid}

    def clean_command(self) -> list[str]:
        try:
            return shlex.split(self.cleaned_data["command"])
        except ValueError as error:
            raise forms.ValidationError(f"{error}.") from None

    def clean_tools(self) -> dict[str, Any]:
        tools = {}
        for line in filter(str.strip, self.cleaned_data["tools"].splitlines()):
            name, *reply = line.split(maxsplit=1)
            try:
                tools[name] = json.loads(reply[0]) if reply else None
            except (ValueError, RecursionError):
                raise forms.ValidationError(f"The reply of {name} is not JSON.") from None
        return tools

    def save(self) -> Machine:
        settings = self.settings()
        upload = settings.pop("upload")
        return register_upload(self.actor, self.cleaned_data["name"], settings, upload)


class HttpCandidate(MachineForm):
    backend = "http"
    title = "Your service"
    about = (
        "We post each case to your address. It runs outside our sandbox, so nothing that it does "
        "is observed or prevented, and its evidence says so."
    )

    url = forms.ChoiceField(
        label="Address", help_text="The admin lists addresses, and their keys, in the policy."
    )
    version = forms.CharField(
        label="Your name for this version",
        max_length=200,
        help_text="We cannot fingerprint a service, so change this whenever it changes.",
    )
    tools = prose(
        "Tools that it may call",
        required=False,
        help_text="One a line. Leave empty to declare nothing.",
    )
    timeout = _number("Seconds for each case", 120, 1, 3600)
    concurrency = _at_once(4)

    def __init__(self, actor: Actor, *args: Any) -> None:
        super().__init__(actor, *args)
        self.offer("url", [(address, address) for address in actor.policy.allowed_destinations])

    def settings(self) -> dict[str, Any]:
        given = super().settings()
        keys = {address: variable for variable, address in destinations.allowed_keys(self.actor)}
        key = keys.get(given["url"].rstrip("/"))
        return given | {"tools": given["tools"].split() or None, "api_key_env": key}


class LocalCandidate(WithCritic):
    backend = "local"
    title = "On this machine"
    about = "A small model that needs no key. It is a weak agent, there to try the product."

    passages = _number("Sentences read for each case", 3, 1, 20)
    threshold = forms.FloatField(
        label="Score from which a sentence decides", initial=0.5, min_value=0.01, max_value=0.99
    )


class ClaudeJudge(WithModel):
    kind = Judge
    backend = "anthropic"
    title = "Claude"
    about = "It rates each answer on your criteria, and never learns whose answer it is."

    criteria = prose(
        "Criteria",
        rows=4,
        initial="\n".join(f"{name}: {text}" for name, text in CRITERIA.items()),
        help_text="One a line: a short name, a colon, and what must be true.",
    )
    max_tokens = _number("Longest reply, in tokens", 8192, 1, 128_000)
    concurrency = _at_once(8)

    def clean_criteria(self) -> dict[str, str]:
        criteria = {}
        for line in filter(str.strip, self.cleaned_data["criteria"].splitlines()):
            name, _, text = (part.strip() for part in line.partition(":"))
            if not text or name in criteria:
                raise forms.ValidationError(
                    f"“{line}” needs a name of its own, a colon and a test."
                )
            criteria[name] = text
        return criteria


class LocalJudge(MachineForm):
    kind = Judge
    backend = "local"
    title = "On this machine"
    about = "It needs no key: it looks for negation, allegation and “no evidence” in the wording."


class RecordedJudge(Replaying):
    kind = Judge


FORMS: dict[type[Machine], list[type[MachineForm]]] = {
    Candidate: [ClaudeCandidate, CommandCandidate, HttpCandidate, LocalCandidate, Replaying],
    Judge: [ClaudeJudge, LocalJudge, RecordedJudge],
}
