"""The OpenAPI description, laid out for people to read."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from more_itertools import map_reduce

Json = dict[str, Any]

DEEPEST = 1  # a list's items are spelled out, but not what lies inside those


@dataclass(frozen=True)
class Key:
    name: str
    kind: str
    required: bool
    about: str


@dataclass(frozen=True)
class Route:
    id: str
    method: str
    path: str
    summary: str
    about: str
    scopes: list[str]
    tables: list[tuple[str, list[Key]]]


def sections(description: Json) -> dict[str, list[Route]]:
    operations = [
        (method, path, operation)
        for path, methods in description["paths"].items()
        for method, operation in methods.items()
    ]
    shapes = _Shapes(description["components"]["schemas"])
    return dict(map_reduce(operations, lambda o: o[2]["tags"][0], lambda o: _route(shapes, *o)))


class _Shapes:
    def __init__(self, named: Json) -> None:
        self.named = named

    def resolved(self, schema: Json) -> Json:
        schema = schema.get("allOf", [{}])[0] | schema
        if "$ref" not in schema:
            return schema
        shared: Json = self.named[schema["$ref"].rpartition("/")[2]]
        return shared | {"description": ""} | schema

    def keys(self, schema: Json, prefix: str = "") -> Iterator[Key]:
        schema = self.resolved(schema)
        parts, required = schema.get("properties", {}), schema.get("required", ())
        for name, part in sorted(parts.items(), key=lambda pair: pair[0] not in required):
            yield self.key(prefix + name, part, name in required)
            if "items" in part and prefix.count(".") < DEEPEST:
                yield from self.keys(part["items"], f"{prefix}{name}[].")

    def key(self, name: str, schema: Json, required: bool) -> Key:
        schema = self.resolved(schema)
        default = f"Default: {json.dumps(schema['default'])}." if schema.get("default") else ""
        return Key(name, self.kind(schema), required, f"{schema.get('description', '')} {default}")

    def kind(self, schema: Json) -> str:
        schema = self.resolved(schema)
        if "enum" in schema:
            return ", ".join(schema["enum"])
        if "anyOf" in schema:
            return " or ".join(dict.fromkeys(map(self.kind, schema["anyOf"])))
        return str(schema.get("format") or schema.get("type", "any"))


def _route(shapes: _Shapes, method: str, path: str, operation: Json) -> Route:
    def inside(message: Json) -> list[Key]:
        bodies = message.get("content", {}).values()
        return [key for body in bodies for key in shapes.keys(body.get("schema", {}))]

    parameters = operation["parameters"]
    tables = {
        "In the address": [shapes.key(p["name"], p["schema"], p["required"]) for p in parameters],
        "You send": inside(operation.get("requestBody", {})),
        "You get": inside(operation["responses"][200]),
    }
    return Route(
        operation["operationId"],
        method.upper(),
        path,
        operation["summary"],
        operation.get("description", ""),
        operation["x-scopes"],
        [(title, keys) for title, keys in tables.items() if keys],
    )
