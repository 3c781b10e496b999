"""`metis verify`, which needs no server, no database and no home."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from metis_review.cli.output import FAILED, HELD, Json, report
from metis_review.errors import BadInputError

if TYPE_CHECKING:
    from metis_review.manifests.verification import Verification


def verify(
    manifest: Annotated[Path, typer.Argument(help="The signed manifest.")],
    key: Annotated[Path, typer.Option(help="The signer's public key or keys, in PEM form.")],
    evidence: Annotated[
        Path | None, typer.Option(help="Where its named evidence lies, if not beside it.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Check that a manifest and its evidence are exactly what was signed."""
    from metis_review.manifests import keys, statements, verification

    folder = evidence or manifest.parent
    try:
        trusted = keys.read_public_keys(_read(key, statements.MAX_BYTES), str(key))
        found = verification.verify(_read(manifest, statements.MAX_BYTES), trusted, folder)
    except OSError as error:
        raise BadInputError(f"Cannot read {error.filename}: {error.strerror}.") from error
    result: dict[str, object] = {
        "ok": found.ok,
        "problems": found.problems,
        "missing": found.missing,
    }
    if found.ok and found.statement:
        (subject,) = found.statement.subject
        result |= {
            "key_id": found.key_id,
            "type": found.statement.predicate_type,
            "candidate": subject.name,
            "digest": subject.digest.sha256,
            "claims": found.statement.predicate.claims,
            "evidence": [exhibit.name for exhibit in found.statement.predicate.evidence],
        }
    report(result, _in_words(found, folder), as_json)
    if not found.ok:
        raise typer.Exit(FAILED if found.problems else HELD)


def _read(path: Path, limit: int) -> bytes:
    with path.open("rb") as file:
        content = file.read(limit + 1)
    if len(content) > limit:
        raise BadInputError(f"{path} is over {limit // 2**20} MB, which no manifest or key is.")
    return content


def _in_words(found: "Verification", folder: Path) -> str:
    if found.problems or not found.statement:
        return "Rejected. " + " ".join(found.problems)
    if found.missing:
        return (
            f"Not verified. The signature is good, but {folder} lacks this evidence: "
            f"{', '.join(found.missing)}. Put it there, or pass --evidence FOLDER."
        )
    (subject,), predicate = found.statement.subject, found.statement.predicate
    lines = {
        "Candidate": f"{subject.name} (sha256:{subject.digest.sha256})",
        "Verdict": predicate.claims.get("verdict"),
        "Evidence": ", ".join(exhibit.name for exhibit in predicate.evidence),
        "Key": found.key_id,
    }
    details = "".join(f"\n  {name:<10} {value}" for name, value in lines.items() if value)
    return f"Verified. The manifest and its evidence are as they were signed.{details}"
