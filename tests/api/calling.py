from django.test import Client

from metis_review.api.actions import make_token
from metis_review.api.models import SCOPES
from metis_review.api.routes.urls import SECTIONS
from metis_review.api.views.gateway import ROOT

ROUTES = [
    (method, path, operation.view_func.open_to)
    for section in SECTIONS
    for path, view in section.path_operations.items()
    for operation in view.operations
    for method in operation.methods
]


class Program:
    """Calls the API with a new token. By default it has every scope that its owner can give."""

    def __init__(self, firm, name, *scopes):
        actor = firm.actor(name)
        scopes = scopes or [scope for scope in SCOPES if actor.may(scope)]
        self.token, self.secret = make_token(actor, "A test", scopes, 1)
        self.headers = {"Authorization": f"Bearer {self.secret}"}
        self.client = Client(headers=self.headers, enforce_csrf_checks=True)

    def get(self, path, **query):
        return self.client.get(ROOT + path, query)

    def post(self, path, **body):
        return self.client.post(ROOT + path, body, content_type="application/json")

    def call(self, method, path):
        return getattr(self, method.lower())(path.format(run_id=1))

    def everything(self):
        """The body of each route that can be read."""
        paths = [path for method, path, _ in ROUTES if method == "GET"]
        return "\n".join(self.call("GET", path).getvalue().decode() for path in paths)
