import tempfile
from pathlib import Path
from typing import Any, Literal

from ninja import File, Query, UploadedFile
from pydantic import BaseModel, Field

from metis_review.api.routes.gate import Call, Routes
from metis_review.api.routes.sending import Imported
from metis_review.formats.tools.fields import Fit
from metis_review.formats.tools.reading import read_results
from metis_review.records.models import Partition
from metis_review.workflows.other_tools import IMPORTING, import_results

route = Routes("Sending")


class Options(BaseModel):
    candidate: str = Field("", max_length=100, description="By default, as the file names it.")
    map: list[str] = Field([], description="COLUMN=FIELD: the field that a column answers.")
    label: list[str] = Field([], description="COLUMN:VALUE=LABEL: the label for a value.")
    partition: Literal["development", "production"] = "development"


class ResultsImported(Imported):
    tool: str
    kinds: dict[str, dict[str, int]] = Field(description="The same counts, for each kind of row.")
    candidates: list[str]
    scored: dict[str, int] = Field(description="In that tool: passed, failed, unscored, errored.")
    disagreements: int = Field(description="Cases that are put to reviewers and are not gold.")
    notes: list[str] = Field(description="What was left out, and why.")


@route(
    "POST", "tool-results", *IMPORTING, summary="Send another tool's results", gives=ResultsImported
)
def send_tool_results(request: Call, asked: Query[Options], file: File[UploadedFile]) -> Any:
    """A file from Label Studio, promptfoo, Inspect, Langfuse or OpenTelemetry, as form data.

    The parts that the token may import are imported, and the notes name the others.
    """
    fit = Fit.written_as(asked.map, asked.label)
    with tempfile.NamedTemporaryFile(prefix="metis-upload-") as copy:
        copy.writelines(file.chunks())
        copy.flush()
        results = read_results(Path(copy.name), file.name or "The file")
    partition = Partition(asked.partition)
    return import_results(request.auth, results, fit, asked.candidate, partition).as_json()
