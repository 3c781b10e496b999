"""`metis up`, `metis down` and `metis demo`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated
from urllib.parse import urlsplit

import typer

from metis_review.cli.output import Json, report
from metis_review.cli.session import connect
from metis_review.home import Home

DEFAULT_PORT = 8000

Detach = Annotated[bool, typer.Option("--detach", help="Keep running after this command returns.")]
Port = Annotated[
    int | None,
    typer.Option(
        min=1,
        max=65535,
        help=f"The web server's port ({DEFAULT_PORT} by default), or the next that is free.",
    ),
]


def up(detach: Detach = False, port: Port = None, as_json: Json = False) -> None:
    """Start the database, Redis, the web server and the worker."""
    with _serving(port, detach) as url:
        connect()
        from metis_review.intake.first_account import invitation_path

        value, text = {"url": url}, f"Metis Review is running at {url}"
        if path := invitation_path():
            value["first_account_url"] = url + path
            text += f"\n\nMake the first account at this address, which works once:\n{url}{path}\n"
        report(value, text, as_json)


def down(as_json: Json = False) -> None:
    """Stop everything that `up` started. The data stays."""
    from metis_review.servers.control import Supervisor

    home = Home.current()
    url = home.url
    with _server_errors():
        stopped = Supervisor(home).down() or url is not None
    text = "Metis Review has stopped." if stopped else "Metis Review was not running."
    report({"url": url, "stopped": stopped}, text, as_json)


def demo(detach: Detach = False, port: Port = None, as_json: Json = False) -> None:
    """Start everything, load a project of fictional matters, and print the sign-ins."""
    with _serving(port, detach) as url:
        connect()
        from metis_review.cli.progress import follow
        from metis_review.workflows.demo import load_demo

        accounts = [
            {"name": account.name, "password": account.password, "purpose": account.purpose}
            for account in load_demo(follow)
        ]
        rows = [("Name", "Password", ""), *(tuple(account.values()) for account in accounts)]
        names, passwords = (max(len(row[column]) for row in rows) for column in (0, 1))
        table = "\n".join(
            f"  {name:{names}}   {password:{passwords}}   {purpose}".rstrip()
            for name, password, purpose in rows
        )
        text = f"The demo is running at {url}\n\n{table}\n"
        report({"url": url, "accounts": accounts}, text, as_json)


@contextmanager
def _serving(port: int | None, detach: bool) -> Iterator[str]:
    """Give the address once all is ready. Unless detached, then serve until interrupted."""
    from metis_review.servers.control import Supervisor
    from metis_review.servers.supervisor import exit_on_stop_signals

    home = Home.current()
    supervisor = Supervisor(home)
    with _server_errors():
        if not detach:
            exit_on_stop_signals()
        try:
            started = supervisor.up(port or DEFAULT_PORT, detach=detach)
            url = home.url or ""
            if not started:
                _say("Already running.")
            elif port and (taken := urlsplit(url).port) != port:
                _say(f"Port {port} is taken or not allowed, so port {taken} is used.")
            yield url
            if detach or not started:
                _say("Stop it with `metis down`.")
            else:
                sys.stdout.flush()  # whoever reads a pipe needs the address now
                _say("Press Ctrl+C to stop.")
                supervisor.wait()
        finally:
            if not detach:
                supervisor.release()


@contextmanager
def _server_errors() -> Iterator[None]:
    from metis_review.servers.processes import ServerError

    try:
        yield
    except ServerError as error:
        _say(str(error))
        raise typer.Exit(1) from error


def _say(message: str) -> None:
    typer.echo(message, err=True)
