"""Candidates and judges that need no model, registered as the operator would."""

import io
import json
import zipfile

from django.core.files.uploadedfile import SimpleUploadedFile

from metis_review.runs.actions.registering import register_and_allow
from metis_review.runs.models import Attempt, Candidate, Judge
from pipeline import candidates, judges


def add_candidate(firm, config, name="agent"):
    return _add(firm, Candidate, name, candidates.parse_config(config))


def add_judge(firm, config, name="second"):
    return _add(firm, Judge, name, judges.parse_config(config))


def _add(firm, kind, name, config):
    register_and_allow(firm.operator, kind, name, config)
    return kind.objects.get(project=firm.project, name=name)


def saying(label="supported", **said):
    """A candidate's config that gives this answer to both fields of any record."""
    reply = {"classify": {"label": label} | said}
    replies = {"*": {"delivered": reply, "written": reply}}
    return {"backend": "recorded", "critic": "off", "replies": replies}


def attempts_of(candidate):
    made = Attempt.objects.filter(candidate=candidate).order_by("record", "field", "repeat")
    return list(made.values_list("record__key", "field", "repeat"))


def zipped(**files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return SimpleUploadedFile("agent.zip", content.getvalue())


def record_in(request):
    """The text of the record that a call to the stand-in was about."""
    return json.loads(request["messages"][0]["content"][0]["text"])["record"]["text"]
