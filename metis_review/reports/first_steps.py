"""What Home suggests to those who bring records in and run the agent."""

from collections.abc import Iterator

from metis_review.accounts.actor import Actor
from metis_review.pages.gate import url_for
from metis_review.pages.steps import Step
from metis_review.records.models import Sealing
from metis_review.records.queries import project_records
from metis_review.reviews.models import Judgment, Slot
from metis_review.rules.authority import Action
from metis_review.runs.access import project_runs
from metis_review.runs.models import Attempt, Candidate


def is_setting_up(actor: Actor) -> bool:
    """No candidate has been run, and no answers have been imported."""
    if project_runs(actor).exists():
        return False
    candidates = Candidate.objects.filter(project=actor.project).values_list("pk", flat=True)
    return not Attempt.objects.filter(candidate_id__in=list(candidates)).exists()


def record_steps(actor: Actor) -> Iterator[Step]:
    url = url_for(actor, "new_upload", "records")
    if not _newest_record(actor):
        why = "Drop PDFs, Word files, e-mails or a spreadsheet: singly, as a folder or as a zip."
        yield Step("Add the first records", why, "Add records", url)
    elif actor.may(Action.SEAL) and not Sealing.objects.filter(project=actor.project).exists():
        why = "A release is tested on matters that no developer has seen. Only new ones can serve."
        yield Step("Seal a share of the next records", why, "Add records", url)


def run_steps(actor: Actor) -> Iterator[Step]:
    if not (newest := _newest_record(actor)):
        return
    if is_setting_up(actor):
        why = "Choose a candidate and see its cost. Its doubtful answers become the questions."
        step = "setup_team" if actor.may(Action.MANAGE_PEOPLE) else "setup_run"
        yield Step("Start the first run", why, "Continue set-up", url_for(actor, step))
    elif (runs := project_runs(actor).filter(judge=None)).exists():
        if runs.filter(cases=[], last_record_id__gte=newest).exists():
            return
        why = "No run has covered every record that is here now."
        yield Step("Run the remaining records", why, "Open runs", url_for(actor, "runs"))


def calibration_steps(actor: Actor) -> Iterator[Step]:
    """Until the first answer is given, or a round has begun."""
    judged = Judgment.objects.filter(project=actor.project)
    reserved = Slot.objects.filter(project=actor.project, reserved_for__isnull=False)
    if _newest_record(actor) and not judged.exists() and not reserved.exists():
        why = "Everyone labels the same few records, so that you see where the rubric is unclear."
        yield Step("Hold a calibration round", why, "Start one", url_for(actor, "calibration"))


def _newest_record(actor: Actor) -> int | None:
    ids = project_records(actor).order_by("-id").values_list("pk", flat=True)
    return actor.remember("newest record", ids.first)
