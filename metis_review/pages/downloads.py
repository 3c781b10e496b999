from collections.abc import Iterable

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header


def download(lines: Iterable[str | bytes], name: str) -> StreamingHttpResponse:
    """Of JSON Lines."""
    headers = {"Content-Disposition": str(content_disposition_header(True, name))}
    return StreamingHttpResponse(lines, content_type="application/jsonl", headers=headers)
