"""A base for the models whose rows are made by the thousand, or in the reviewer's cycle."""

from collections.abc import Callable, Collection
from functools import cache
from typing import Any, Self

from django.db import models
from django.db.models.base import ModelState


class QuicklyMade(models.Model):
    """Its rows are Django's own, but their columns are set all at once, and no signal is sent."""

    class Meta:
        abstract = True

    def __init__(self, *in_order: Any, **given: Any) -> None:
        if in_order:
            super().__init__(*in_order, **given)
            return
        fixed, fresh = _defaults(type(self))
        columns = self.__dict__
        columns.update(fixed, _state=ModelState())
        columns.update((name, make()) for name, make in fresh.items() if name not in given)
        for name, value in given.items():
            if name in fixed or name in fresh:
                columns[name] = value
            elif hasattr(type(self), name):  # a related row, or `pk`
                setattr(self, name, value)
            else:
                raise TypeError(f"{type(self).__name__} has no field {name}.")

    @classmethod
    def from_db(cls, db: str | None, field_names: Collection[str], values: Collection[Any]) -> Self:
        row = cls.__new__(cls)
        row.__dict__.update(zip(field_names, values, strict=True), _state=ModelState())
        row._state.adding, row._state.db = False, db
        return row


@cache
def _defaults(model: type[models.Model]) -> tuple[dict[str, Any], dict[str, Callable[[], Any]]]:
    """By column: those that every row shares, and those made anew for each."""
    fields = [field for field in model._meta.concrete_fields if not field.generated]
    fresh = {f.attname: f.get_default for f in fields if f.has_default() and callable(f.default)}
    return {f.attname: f.get_default() for f in fields if f.attname not in fresh}, fresh
