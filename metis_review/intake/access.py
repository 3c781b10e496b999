from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from metis_review.accounts.actor import Actor
from metis_review.intake.models import Upload
from metis_review.rules.authority import Action

UPLOADING = (Action.IMPORT_RECORDS, Action.IMPORT_LABELS, Action.RUN)
# Any one of these lets a person send such files. The import itself checks again, and more finely.
NEEDS = {
    Upload.Kind.RECORDS: (Action.IMPORT_RECORDS,),
    Upload.Kind.LABELS: (Action.IMPORT_LABELS, Action.RUN),
    Upload.Kind.OUTPUTS: (Action.RUN,),
    Upload.Kind.RATINGS: (Action.RUN,),
    Upload.Kind.RESULTS: UPLOADING,
}


def kinds_open_to(actor: Actor) -> list[Upload.Kind]:
    return [kind for kind, needs in NEEDS.items() if actor.actions.intersection(needs)]


def require_kind(actor: Actor, kind: Upload.Kind) -> None:
    if kind not in kinds_open_to(actor):
        actor.require(NEEDS[kind][0])


def own_uploads(actor: Actor) -> QuerySet[Upload]:
    return Upload.objects.filter(author=actor.reviewer)


def access_upload(actor: Actor, upload_id: int) -> Upload:
    return get_object_or_404(own_uploads(actor), pk=upload_id)


def may_preview(actor: Actor, upload: Upload) -> bool:
    """Any record may yet be sealed, and those who judge must not see answers."""
    return not (upload.sealing if upload.kind == Upload.Kind.RECORDS else actor.judges)
