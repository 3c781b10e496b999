from collections.abc import Iterable

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header


def saved_as(name: str) -> dict[str, str]:
    """The header that has a browser save a response as a file."""
    return {"Content-Disposition": str(content_disposition_header(True, name))}


def download(lines: Iterable[str | bytes], name: str) -> StreamingHttpResponse:
    """Of JSON Lines."""
    return StreamingHttpResponse(lines, content_type="application/jsonl", headers=saved_as(name))
