"""Label Studio, set up and driven by the baseline script that lies beside the checkout."""

import json
import sys
from functools import partial
from pathlib import Path

from benchmarks.sides import clock
from metis_review.home import Home
from metis_review.servers.programs import program
from tests.shared import SHARED


def measure(venv):
    sys.path.append(str(SHARED.parent / "peers"))
    import label_studio_baseline as baseline

    with baseline.label_studio(venv, Path(program(Home.current(), "postgres")).parent) as server:
        clients = [baseline.sign_up(server, f"reviewer{n}@example.org") for n in range(8)]
        client = clients[0]

        def cycle(client, project):
            return partial(baseline.review, client, project, 1, 60)

        def get(path, **params):
            return lambda: client.get(path, params=params).raise_for_status()

        project, _ = baseline.load(server, client, 10_000)
        yield from clock.cycle_rounds("cycle_10000", cycle(client, project))
        yield from clock.crowd_rounds("eight", [cycle(each, project) for each in clients])
        search = get("/api/tasks/", project=project, page_size=30, query=_query(baseline.NEEDLE))
        yield "search", 1000 * clock.median_seconds(search, times=20)
        yield "memory", clock.memory_mib(server.web_pid)
        screen = clock.first_screen(client, f"/projects/{project}/data?labeling=1")
        yield from zip(("first_screen", "first_screen_kb"), screen, strict=True)

        answered, _ = baseline.load(server, client, 10_000, annotated=True)
        export = get(f"/api/projects/{answered}/export", exportType="JSON")
        yield from clock.export_rounds("export", export)

        project, imported = baseline.load(server, client, 100_000)
        yield "import", imported["tasks_per_s"]
        yield from clock.cycle_rounds("cycle_100000", cycle(client, project))


def _query(word):
    item = {"filter": "filter:tasks:data.text", "operator": "contains", "type": "String"}
    return json.dumps({"filters": {"conjunction": "and", "items": [item | {"value": word}]}})
