"""What the upload page's script and its user do, through the test client."""

from urllib.parse import quote

from metis_review.intake.models import Upload


class Sender:
    def __init__(self, firm, name):
        self.firm, self.client = firm, firm.client(name)

    def begin(self, kind="records", query=None, **destination):
        form = {"partition": "development", "percent": 0} | destination
        url = self.firm.url("new_upload", kind, **query or {})
        self.files_url = self.client.post(url, form).json()["files"]
        self.url = self.files_url.removesuffix("files/")
        return self

    def put(self, number, path, content, **extra):
        headers = {"X-File-Path": quote(path)}
        url = f"{self.files_url}?number={number}"
        return self.client.put(url, content, headers=headers, **extra)

    def send(self, files, kind="records", **destination):
        """Gives the page that follows once the worker has looked at the files."""
        self.begin(kind, **destination)
        for number, (path, content) in enumerate(files.items()):
            assert self.put(number, path, content).status_code == 200
        assert self.client.post(self.files_url, {"count": len(files)}).status_code == 200
        return self.page()

    def submit(self, **choices):
        """Sends the form as it is filled in, but for these choices."""
        form = self.client.get(self.url).context["form"]
        given = {field.name: field.value() for field in form if field.value()}
        if "by" in form.fields:
            given = {"by": form.fields["by"].choices[0][0], "matter_is": "matter"} | given
        return self.client.post(self.url, given | choices)

    def confirm(self, **choices):
        assert self.submit(**choices).status_code == 302
        return self.page()

    def page(self):
        self.firm.work()
        return self.client.get(self.url).text

    @property
    def upload(self):
        return Upload.objects.filter(project=self.firm.project).latest("id")
