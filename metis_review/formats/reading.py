"""The one way in for every importable file."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from metis_review.formats.json_lines import read_json_lines
from metis_review.formats.lines import L, Rejection, validated
from metis_review.formats.problems import naming
from pipeline.rubric import Field


def read_lines(
    path: Path,
    line_type: type[L],
    *,
    name: str = "",
    columns: Mapping[str, str] | None = None,
    fields: Sequence[Field] = (),
) -> Iterator[tuple[str, L] | Rejection]:
    """`name` is the file's name as its user knows it, where it was stored under another."""
    name = name or path.name
    with naming(name):
        for item in read_json_lines(path, name):
            yield item if isinstance(item, Rejection) else validated(*item, line_type)
