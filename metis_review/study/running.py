"""A study on the worker."""

import shutil
import tempfile
from contextlib import suppress
from pathlib import Path, PurePosixPath

from django.core.files.storage import default_storage

from metis_review.accounts.actor import Actor
from metis_review.accounts.models import Membership
from metis_review.errors import BadInputError, NotAllowedError
from metis_review.formats.folders import files_in_zip
from metis_review.formats.problems import naming
from metis_review.study import actions
from metis_review.study.cases import Material
from metis_review.study.folders import read_study
from metis_review.study.models import Study
from metis_review.study.project_cases import project_material
from metis_review.study.replay import replay
from metis_review.study.settings import Settings

WITHOUT_CASES = {"arms": {"__all__": {"reviewed"}}}


class CancelledError(Exception):
    pass


def run_study(actor: Actor, study_id: int) -> None:
    study = Study.objects.get(pk=study_id)
    if study.state != Study.State.RUNNING:
        return

    def count_arm() -> None:
        if not actions.count_arm(study):
            raise CancelledError

    settings = Settings.model_validate(study.settings)
    try:
        material, history = _uploaded(study) if study.folder else _own(study)
        if study.halved:
            material, history = material.halves(settings.seed)
        with suppress(CancelledError):
            result = replay(material, history, settings, actor.policy, count_arm)
            stored = result.model_dump(mode="json", exclude=WITHOUT_CASES)
            actions.end_study(actor, study, Study.State.DONE, result=stored)
    except (BadInputError, NotAllowedError) as error:
        actions.end_study(actor, study, Study.State.REFUSED, refusal=str(error))


def _own(study: Study) -> tuple[Material, Material]:
    """As its author, so that their walls hold."""
    author = Membership.objects.get(project=study.project, user=study.author)
    return project_material(Actor.person(author), study.candidate), Material([], [])


def _uploaded(study: Study) -> tuple[Material, Material]:
    with tempfile.TemporaryDirectory(prefix="metis-study-") as scratch:
        folder = _unpack(study.folder, Path(scratch, "the study folder"))
        history = _unpack(study.history, Path(scratch, "the history")) if study.history else None
        return read_study(folder, study.candidate, history)


def _unpack(stored: str, folder: Path) -> Path:
    archive = folder.with_suffix(".zip")
    with naming(f"The zip of {folder.name}"):
        with default_storage.open(stored) as upload, archive.open("wb") as copy:
            shutil.copyfileobj(upload, copy)
        for name, fetch in files_in_zip(archive, archive.name):
            path = PurePosixPath(name)
            if path.suffix and str(path.parent) in (".", "outputs", "ratings"):
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                shutil.move(fetch(), folder / path)
    return folder
