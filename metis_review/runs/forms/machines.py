"""What the forms for candidates and judges share. They offer only what the admin has listed."""

from typing import Any, ClassVar

from django import forms

from metis_review.accounts.actor import Actor
from metis_review.errors import BadInputError
from metis_review.formats.settings import read_yaml
from metis_review.pages.forms import Form, on_disk
from metis_review.runs import destinations
from metis_review.runs.actions.registering import register
from metis_review.runs.models import Candidate, Judge, Machine
from pipeline import candidates, judges


def number_field(
    label: str, initial: int, least: int, most: int, note: str = ""
) -> forms.IntegerField:
    return forms.IntegerField(
        label=label, initial=initial, min_value=least, max_value=most, help_text=note
    )


def concurrency_field(initial: int) -> forms.IntegerField:
    return number_field("Records worked on at once", initial, 1, 256)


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
        upload = self.cleaned_data["saved"]
        with on_disk(upload) as path:
            config = read_yaml(path, self._parse_saved, upload.name)
        return register(self.actor, self.kind, self.cleaned_data["name"], config)

    def _parse_saved(self, content: object) -> Any:
        if not isinstance(content, dict) or content.get("backend", "recorded") != "recorded":
            raise ValueError("it is not a recorded config; choose a file of saved replies")
        return self.parse(content | {"backend": "recorded"})
