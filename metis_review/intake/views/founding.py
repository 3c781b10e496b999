"""The pages that come before there is a project."""

from allauth.account.adapter import get_adapter
from django import forms
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from metis_review.accounts.access import may_found_projects
from metis_review.accounts.models import User
from metis_review.administration.views.account import NewAccountForm
from metis_review.errors import BadInputError
from metis_review.formats.settings import read_yaml
from metis_review.intake import first_account as first
from metis_review.intake.founding import ONLY_ADMINS, found_project, rubric_templates
from metis_review.pages.forms import Form, errors_on, on_disk
from metis_review.pages.gate import url_for
from metis_review.rubrics.forms import RubricForm
from metis_review.rules.authority import Role
from pipeline.rubric import Rubric

BLANK, FROM_FILE = "blank", "file"


class ProjectForm(Form):
    name = forms.CharField(label="Name of the project", max_length=100)
    role = forms.TypedChoiceField(
        label="Your part in it",
        coerce=Role,
        widget=forms.RadioSelect,
        choices=[
            (Role.ATTORNEY, "Attorney: I answer questions and settle disputes"),
            (Role.PARALEGAL, "Paralegal: I answer questions"),
            (Role.DEVELOPER, "Developer: I build the agent, so others must judge it"),
        ],
        help_text="You will be the admin. An attorney or paralegal also becomes the custodian, "
        "who seals matters, and may start runs. You can hand all of this on later.",
    )


class RubricFileForm(Form):
    file = forms.FileField(
        label="Rubric file",
        widget=forms.FileInput({"accept": ".yaml,.yml,.json"}),
        help_text="YAML or JSON. Fields keep their ids, so your labels and outputs will fit.",
    )

    rubric: Rubric

    def clean_file(self) -> None:
        upload = self.cleaned_data["file"]
        try:
            with on_disk(upload) as path:
                self.rubric = read_yaml(path, Rubric.model_validate, upload.name)
        except BadInputError as error:
            raise forms.ValidationError(str(error).splitlines()) from None


@require_http_methods(["GET", "POST"])
def first_account(request: HttpRequest, token: str) -> HttpResponse:
    if not first.is_open(token):
        context = {"reason": first.CLOSED}
        return render(request, "administration/no_invitation.html", context, status=404)
    form = NewAccountForm(request.POST or None)
    if form.is_valid():
        given = form.cleaned_data
        user = User(username=given["username"], email=given["email"].lower())
        with errors_on(form):
            first.make_first_account(token, user, given["password"])
            get_adapter().login(request, user)
            return redirect("new_project")
    return render(request, "intake/first_account.html", {"form": form})


@login_required
@require_http_methods(["GET"])
def templates(request: HttpRequest) -> HttpResponse:
    context = {"templates": rubric_templates(), "blank": BLANK, "from_file": FROM_FILE}
    return _refusal(request) or render(request, "intake/templates.html", context)


@login_required
@require_http_methods(["GET", "POST"])
def project(request: HttpRequest, template: str) -> HttpResponse:
    assert isinstance(request.user, User)
    if refusal := _refusal(request):
        return refusal
    rubric = rubric_templates().get(template)
    if rubric is None and template not in (BLANK, FROM_FILE):
        raise Http404
    form = ProjectForm(request.POST or None, initial={"name": rubric.name if rubric else ""})
    editor = (
        RubricFileForm(request.POST or None, request.FILES or None)
        if template == FROM_FILE
        else RubricForm(request.POST or None, rubric)
    )
    if form.is_valid() and editor.is_valid():
        with errors_on(form):
            founder = found_project(request.user, rubric=editor.rubric, **form.cleaned_data)
            return redirect(url_for(founder, "new_upload", "records"))
    context = {"form": form, "editor": editor, "is_file": template == FROM_FILE}
    return render(request, "intake/project.html", context)


def _refusal(request: HttpRequest) -> HttpResponse | None:
    assert isinstance(request.user, User)
    if may_found_projects(request.user):
        return None
    return render(request, "403.html", {"reason": ONLY_ADMINS}, status=403)
