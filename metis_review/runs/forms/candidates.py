"""One form for each kind of candidate."""

import json
import shlex
from typing import Any

from django import forms

from metis_review.accounts.actor import Actor
from metis_review.pages.forms import prose
from metis_review.runs import destinations
from metis_review.runs.actions.registering import register_upload
from metis_review.runs.forms.machines import (
    MachineForm,
    Replaying,
    WithModel,
    concurrency_field,
    number_field,
)
from metis_review.runs.models import Machine
from pipeline.configuration import USUAL_CHALLENGE_RATE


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


class ClaudeCandidate(WithModel, WithCritic):
    backend = "anthropic"
    title = "Claude"
    about = (
        "Claude, or a compatible server, plays three parts: one quotes the evidence (triage), "
        "one answers, and a critic may send the answer back once."
    )

    fields_per_call = forms.IntegerField(
        label="Fields asked in one call",
        required=False,
        min_value=1,
        help_text="Leave empty for all of a record's fields, which is cheapest.",
    )
    max_tokens = number_field("Longest reply, in tokens", 8192, 1, 128_000)
    concurrency = concurrency_field(8)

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
    timeout = number_field("Seconds for each case", 120, 1, 3600)
    memory_mb = number_field("Memory, in MB", 1024, 32, 65_536)
    scratch_mb = number_field(
        "Temporary files, in MB", 0, 0, 1024, "With none, it may write nothing."
    )
    concurrency = concurrency_field(1)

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
    timeout = number_field("Seconds for each case", 120, 1, 3600)
    concurrency = concurrency_field(4)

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

    passages = number_field("Sentences read for each case", 3, 1, 20)
    threshold = forms.FloatField(
        label="Score from which a sentence decides", initial=0.5, min_value=0.01, max_value=0.99
    )


CANDIDATE_FORMS: list[type[MachineForm]] = [
    ClaudeCandidate,
    CommandCandidate,
    HttpCandidate,
    LocalCandidate,
    Replaying,
]
