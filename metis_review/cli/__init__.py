"""The `metis` command. Django and other heavy imports wait until a command needs them."""

import atexit
import gc
import sys

import typer

from metis_review.cli import (
    accounts,
    comparing,
    escalations,
    imports,
    ledger,
    manifests,
    operations,
    other_tools,
    projects,
    releases,
    reports,
    runs,
    servers,
    study,
)
from metis_review.cli.output import BAD_INPUT, refuse
from metis_review.errors import BadInputError, NotAllowedError

app = typer.Typer(
    help="Validate a legal AI agent with paralegals and attorneys.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def _group(name: str, summary: str, **commands: object) -> None:
    group = typer.Typer(help=summary, no_args_is_help=True)
    for command_name, command in commands.items():
        group.command(command_name.replace("_", "-"))(command)  # type: ignore[type-var]
    app.add_typer(group, name=name)


app.command()(servers.demo)
app.command()(servers.up)
app.command()(servers.down)
app.command()(operations.backup)
app.command()(operations.restore)
app.command()(operations.scrub)
app.command()(operations.doctor)
app.command()(operations.migrate)
app.command()(operations.web)
app.command()(operations.worker)
app.command()(runs.run)
app.command()(runs.wait)
app.command()(runs.audit_log)
app.command()(comparing.compare)
app.command()(reports.status)
app.command()(escalations.escalations)
app.command()(reports.export)
app.command()(manifests.verify)
app.command()(study.study)
_group("project", "Create projects.", create=projects.create)
_group(
    "user",
    "Add people, shut them out, or let them back in.",
    add=projects.add_user,
    deactivate=accounts.deactivate,
    reset=accounts.reset,
    sign_out=accounts.sign_out,
)
_group("candidate", "Register versions of the agent.", add=runs.add_candidate)
_group("judge", "Register and run judges.", add=runs.add_judge, run=runs.run_judge)
_group("release", "Check releases.", check=releases.check)
_group("ledger", "Check the ledger.", verify=ledger.verify, checkpoint=ledger.checkpoint)
_group(
    "key",
    "The keys that sign manifests and encrypt backups.",
    show=ledger.show_key,
    rotate=ledger.rotate_key,
    for_backups=operations.make_backup_key,
)
_group(
    "import",
    "Bring in files. An import is all or nothing, and a repeated one adds nothing.",
    records=imports.records,
    outputs=imports.outputs,
    ratings=imports.ratings,
    labels=imports.labels,
    results=other_tools.results,
)


def main() -> None:
    # Loading makes little garbage, and an ending process need collect none.
    gc.set_threshold(100_000, 0, 0)  # seldom, but then old garbage too, or a long job would swell
    atexit.register(gc.freeze)
    as_json = "--json" in sys.argv
    try:
        sys.exit(app(standalone_mode=not as_json) or 0)  # standing alone, it prints its errors
    except (BadInputError, NotAllowedError) as error:
        refuse(str(error), as_json=as_json)
    except typer.TyperException as error:
        refuse(f"{error.format_message()} Add --help to see how it is used.", as_json=as_json)
    sys.exit(BAD_INPUT)
