from collections.abc import Iterable

from django.http import StreamingHttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header

from metis_review.formats.writing import MEDIA_TYPES, Format

FORMATS: dict[Format, str] = {"xlsx": "Excel", "csv": "CSV", "jsonl": "JSON Lines"}


def saved_as(name: str) -> dict[str, str]:
    """The header that has a browser save a response as a file."""
    return {"Content-Disposition": str(content_disposition_header(True, name))}


def download(lines: Iterable[str | bytes], name: str) -> StreamingHttpResponse:
    """Of JSON Lines."""
    return StreamingHttpResponse(lines, content_type="application/jsonl", headers=saved_as(name))


def table_download(content: Iterable[bytes], form: Format, *names: str) -> StreamingHttpResponse:
    """The file is called by the names and today's date."""
    name = "-".join([*names, timezone.localdate().isoformat()])
    unbuffered = {"X-Accel-Buffering": "no"}  # or nginx would hold the download back
    headers = saved_as(f"{name}.{form}") | unbuffered
    return StreamingHttpResponse(content, content_type=MEDIA_TYPES[form], headers=headers)
