import io
import json
import sys
from dataclasses import dataclass

import pytest

from metis_review.cli import main


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def metis(firm, monkeypatch, capfd):
    def call(*arguments, project=firm.slug, stdin=""):
        scope = ["--project", project] if project else []
        monkeypatch.setattr(sys, "argv", ["metis", *map(str, arguments), *scope, "--json"])
        monkeypatch.setattr(sys, "stdin", io.StringIO(stdin))
        capfd.readouterr()
        with pytest.raises(SystemExit) as exit_:
            main()
        return Result(exit_.value.code, *capfd.readouterr())

    return call
