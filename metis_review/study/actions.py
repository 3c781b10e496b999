import secrets
from functools import partial
from typing import Any

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import F

from metis_review.accounts.actor import Actor
from metis_review.errors import BadInputError
from metis_review.formats import limits
from metis_review.formats.problems import naming
from metis_review.ledger.recording import action, record
from metis_review.rules.authority import Action
from metis_review.runs.access import access_candidate
from metis_review.study.models import Study
from metis_review.study.settings import Settings
from metis_review.work.actions import owe


@action
def start_study(
    actor: Actor,
    candidate: str,
    settings: Settings,
    *,
    halved: bool = False,
    folder: "File[bytes] | None" = None,
    history: "File[bytes] | None" = None,
) -> Study:
    """With no folder, on the project's own cases."""
    actor.require(Action.STUDY)
    if history and (halved or not folder):
        raise BadInputError("A history folder goes with a study folder, in place of halving it.")
    if not folder:
        access_candidate(actor, candidate)
    for upload in filter(None, (folder, history)):
        with naming(upload.name or "The zip"):
            limits.check_size(upload.size)
    study = Study.objects.create(
        project=actor.project,
        author_id=actor.reviewer.user_id,
        candidate=candidate,
        settings=dict(settings),
        halved=halved,
        folder_name=(folder.name or "A folder") if folder else "",
        folder=_keep(actor, folder),
        history=_keep(actor, history),
    )
    owe(actor.project_id, "study", background=True, study_id=study.pk)
    record(actor, "study.started", study)
    return study


def _keep(actor: Actor, upload: "File[bytes] | None") -> str:
    name = f"studies/{actor.project_id}/{secrets.token_hex(16)}.zip"
    return default_storage.save(name, upload) if upload else ""


@action
def cancel_study(actor: Actor, study: Study) -> None:
    actor.require(Action.STUDY)
    end_study(actor, study, Study.State.CANCELLED)


@action
def count_arm(study: Study) -> bool:
    """False if the study has been cancelled."""
    running = Study.objects.filter(pk=study.pk, state=Study.State.RUNNING)
    return bool(running.update(arms_done=F("arms_done") + 1))


@action
def end_study(actor: Actor, study: Study, state: Study.State, **outcome: Any) -> None:
    """Uploaded records belong to no matter here, so no seal or wall could guard them: they go."""
    running = Study.objects.filter(pk=study.pk, state=Study.State.RUNNING)
    if running.update(state=state, folder="", history="", **outcome):
        for name in filter(None, (study.folder, study.history)):
            transaction.on_commit(partial(default_storage.delete, name))
        record(actor, f"study.{state}", study)
