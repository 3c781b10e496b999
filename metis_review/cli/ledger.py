"""`metis ledger` and `metis key`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from metis_review.cli.output import FAILED, Json, file_errors, report
from metis_review.cli.session import connect, operator_of
from metis_review.errors import BadInputError

if TYPE_CHECKING:
    from metis_review.ledger.verification import Verification

OneProject = Annotated[str | None, typer.Option("--project", help="Only this project's chain.")]


def verify(
    project: OneProject = None,
    checkpoint: Annotated[
        list[Path] | None,
        typer.Option(help="A checkpoint that you kept, or a folder of them. May be repeated."),
    ] = None,
    key: Annotated[
        Path | None, typer.Option(help="Your own copy of the public keys, in place of the home's.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Check the hash chain, every row that it vouches for, and the checkpoints."""
    result = _verified(project, checkpoint or [], key)
    text = (
        f"The ledger verifies: {result.entries:,} entries, "
        f"of which a checkpoint reaches {result.anchored:,}."
    )
    _conclude(result, text, as_json)


def checkpoint(
    file: Annotated[Path | None, typer.Argument(help="Where to write a copy to take away.")] = None,
    project: OneProject = None,
    as_json: Json = False,
) -> None:
    """Verify the ledger, and sign a note of where it ends."""
    result = _verified(project, [], None)
    from metis_review.durable import write_whole
    from metis_review.ledger import checkpoints

    if not result.ok:
        _conclude(result, "", as_json)
    signed = checkpoints.sign(result.heads.values())
    with file_errors():
        if file:
            write_whole(file, signed)
        kept = checkpoints.keep(signed)
    text = (
        f"{file or kept} vouches for {result.entries:,} entries. "
        "Keep a copy where the database's administrators cannot change it."
    )
    _conclude(result, text, as_json, file=file or kept)


def show_key(as_json: Json = False) -> None:
    """Print the public keys that manifests and checkpoints are checked with."""
    from metis_review.manifests.key_store import KeyStore
    from metis_review.manifests.keys import key_id

    store = KeyStore.current()
    current = key_id(store.signing_key().public_key())
    pem = store.public_file.read_text()
    report({"key_id": current, "public_keys": pem}, pem.strip(), as_json)


def rotate_key(as_json: Json = False) -> None:
    """Destroy the signing key and make another. What the old one signed still verifies."""
    connect()
    from metis_review.administration.verifying import rotate_key

    new = rotate_key()
    text = f"The key is now {new}. Give those who check your manifests `metis key show` again."
    report({"key_id": new}, text, as_json)


def _verified(project: str | None, given: list[Path], key: Path | None) -> "Verification":
    connect()
    from metis_review.ledger.verification import verify
    from metis_review.manifests.keys import read_public_keys

    project_id = operator_of(project).project_id if project else None
    with file_errors():
        keys = read_public_keys(key.read_bytes(), str(key)) if key else None
        return verify(project_id, files=[f for path in given for f in _files(path)], keys=keys)


def _files(path: Path) -> list[Path]:
    if found := sorted(path.glob("*.json")) if path.is_dir() else [path]:
        return found
    raise BadInputError(f"{path} holds no checkpoint. Their names end in .json.")


def _conclude(result: "Verification", text: str, as_json: bool, **more: object) -> None:
    value = {
        "ok": result.ok,
        "entries": result.entries,
        "anchored": result.anchored,
        "problems": result.problems,
    }
    report(value | more, "\n".join(result.problems) or text, as_json)
    raise typer.Exit(0 if result.ok else FAILED)
