from functools import cached_property
from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.db import models

from metis_review.accounts.models import Version
from pipeline.rubric import Rubric


class RubricVersion(Version):
    # The reworded fields that, by its author's word, mean what they did in the version before.
    same_meaning: "ArrayField[Any, list[str]]" = ArrayField(models.TextField(), default=list)

    @cached_property
    def rubric(self) -> Rubric:
        fields = [field | {"labels": dict(field["labels"])} for field in self.content["fields"]]
        return Rubric.model_validate(self.content | {"fields": fields})

    @staticmethod
    def content_of(rubric: Rubric) -> dict[str, Any]:
        # jsonb sorts an object's keys, so labels are stored as pairs to keep their order.
        content = rubric.model_dump(mode="json")
        for field in content["fields"]:
            field["labels"] = list(field["labels"].items())
        return content
