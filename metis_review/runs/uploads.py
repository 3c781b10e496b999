"""A command's files, as the zip that a developer uploaded. No path on the server is ever named."""

import hashlib
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, cast

from django.core.files import File
from django.core.files.storage import default_storage

from metis_review.errors import BadInputError
from metis_review.formats.archives import open_zip
from metis_review.formats.problems import naming
from metis_review.runs.models import Candidate
from pipeline.agents.files import MOST_BYTES
from pipeline.candidates import CandidateConfig, parse_config
from pipeline.errors import UnavailableError


def config_for(upload: "File[bytes]", settings: Mapping[str, Any]) -> CandidateConfig:
    with _folder(upload) as folder:
        config = parse_config(
            {**settings, "backend": "command", "files": folder, "fingerprint": ""}
        )
    return config.model_copy(update={"files": Path("/")})  # which no agent may ever be shown


def keep(project_id: int, upload: "File[bytes]") -> str:
    digest = hashlib.sha256()
    for chunk in upload.chunks():
        digest.update(chunk)
    name = f"agents/{project_id}/{digest.hexdigest()}.zip"
    return name if default_storage.exists(name) else default_storage.save(name, upload)


@contextmanager
def unpacked(candidate: Candidate) -> Iterator[CandidateConfig]:
    """The config to open. An agent copies the files for itself, and checks their fingerprint."""
    config = candidate.settings
    assert config
    if not candidate.upload:
        yield config
        return
    if not default_storage.exists(candidate.upload):
        raise UnavailableError("The agent's zip is missing from storage. Restore it from a backup.")
    with default_storage.open(candidate.upload) as upload, _folder(upload) as folder:
        yield config.model_copy(update={"files": folder})


@contextmanager
def _folder(upload: "File[bytes]") -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="metis-upload-") as temporary:
        folder = Path(temporary)
        with naming("The zip"), open_zip(cast(BinaryIO, upload), MOST_BYTES) as archive:
            for member in archive.infolist():
                # `extract` keeps every name inside the folder, and makes no links.
                path = Path(archive.extract(member, folder))
                if member.external_attr >> 16 & 0o100:
                    path.chmod(0o755)
        shutil.rmtree(folder / "__MACOSX", ignore_errors=True)
        entries = [path for path in folder.iterdir() if not path.name.startswith(".")]
        if not entries:
            raise BadInputError("The zip holds no files. Zip the agent's folder, and try again.")
        yield entries[0] if len(entries) == 1 and entries[0].is_dir() else folder
