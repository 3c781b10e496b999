"""Each export, a page at a time or as one file."""

from typing import Any

from django.http import StreamingHttpResponse
from ninja import Query
from pydantic import BaseModel, Field

from metis_review.api.routes import sending
from metis_review.api.routes.gate import Call, Routes
from metis_review.api.routes.paging import Page, Paging
from metis_review.formats.writing import MEDIA_TYPES, Format
from metis_review.reports.export_rows import Selection, Window
from metis_review.reports.exports import EXPORTS, Export, json_page
from metis_review.reports.views.exports import download

files = Routes("Downloading")
Rows = Page[dict[str, Any]]


class Choice(BaseModel):
    candidate: str = Field("", description="Only this one's outputs, ratings or signals.")
    variants: bool = Field(False, description="Records and outputs of synthetic records too.")


class Listing(Choice, Paging):
    pass


class File(Choice):
    format: Format = "jsonl"


def _offer(kind: str, export: Export) -> None:
    def read(request: Call, asked: Query[Listing]) -> Rows:
        window = Window(asked.cursor, asked.limit)
        selection = Selection.named(request.auth, asked.candidate, asked.variants)
        rows, after = json_page(request.auth, kind, selection, window)
        return Rows(items=rows, next_cursor=after)

    def save(request: Call, asked: Query[File]) -> StreamingHttpResponse:
        selection = Selection.named(request.auth, asked.candidate, asked.variants)
        return download(request.auth, kind, selection, asked.format)

    # In the router that takes these rows, since one address can have only one.
    sending.route(
        "GET",
        kind,
        export.needs,
        summary=f"Read {kind}",
        description=f"{export.about} An item's keys: {', '.join(export.columns)}.",
        gives=Rows,
        tags=["Reading"],
        operation_id=f"read_{kind}",
    )(read)
    formats: dict[str, Any] = {media_type: {} for media_type in MEDIA_TYPES.values()}
    files(
        "GET",
        f"exports/{kind}",
        export.needs,
        summary=f"Download {kind}",
        description=f"{export.about} All of it, streamed as one file.",
        gives=None,
        operation_id=f"download_{kind}",
        openapi_extra={"responses": {200: {"content": formats}}},
    )(save)


for _kind, _export in EXPORTS.items():
    _offer(_kind, _export)
