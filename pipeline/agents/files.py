"""Which files are an agent's own, their fingerprint, and the copy of them that it runs from."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

MOST_FILES = 50_000
MOST_BYTES = 2**30
SYSTEM_FOLDERS = ("/boot", "/dev", "/etc", "/proc", "/run", "/sys", "/var/lib", "/var/log")


def private_folders(named: Iterable[Path] = ()) -> list[Path]:
    """The product's own state, whether or not the caller names it."""
    variables = [os.environ.get(name) for name in ("METIS_HOME", "METIS_CACHE")]
    given = [Path(value) for value in variables if value]
    return [path.expanduser().resolve() for path in (*named, *given)]


def check_folder(folder: Path, private: Iterable[Path]) -> None:
    """ValueError says why this folder may not be shown to an agent."""
    folder, home = folder.resolve(), Path.home().resolve()
    closed = [*private, *(Path(path).resolve() for path in SYSTEM_FOLDERS), *home.glob(".*")]
    for path in [home, *closed]:
        # A project may lie in the user's home, but not in its hidden folders, which hold keys.
        if path.is_relative_to(folder) or (path in closed and folder.is_relative_to(path)):
            raise ValueError(
                f"{folder} would show the agent {path}, which is private. "
                "Put the agent's files in a folder of their own"
            )
    if not folder.is_dir():
        raise ValueError(f"there is no folder {folder}")


def fingerprint(folder: Path) -> str:
    entries = [(str(path.relative_to(folder)), _content(path)) for path in _listing(folder)]
    return hashlib.sha256(json.dumps(sorted(entries)).encode()).hexdigest()


def copy(folder: Path, target: Path) -> None:
    for path in _listing(folder):
        destination = target / path.relative_to(folder)
        destination.parent.mkdir(parents=True, exist_ok=True)
        # A link stays a link, so it can lead only to what the sandbox shows anyway.
        shutil.copy(path, destination, follow_symlinks=False)


def _listing(folder: Path) -> Iterator[Path]:
    size = 0
    for count, path in enumerate(_walk(folder), start=1):
        size += path.lstat().st_size
        if count > MOST_FILES or size > MOST_BYTES:
            raise ValueError(f"{folder} holds more than {MOST_FILES:,} files or 1 GB")
        yield path


def _walk(folder: Path) -> Iterator[Path]:
    for path in folder.iterdir():
        # Hidden files hold credentials and history, and caches change when nothing else does.
        if path.name.startswith(".") or path.name == "__pycache__":
            continue
        if path.is_symlink() or path.is_file():
            yield path
        elif path.is_dir():
            yield from _walk(path)
        else:
            raise ValueError(f"{path} is a socket, pipe or device, which an agent may not have")


def _content(path: Path) -> str:
    if path.is_symlink():
        return f"link {path.readlink()}"
    with path.open("rb") as file:
        kind = "program" if path.stat().st_mode & 0o100 else "file"
        return f"{kind} {hashlib.file_digest(file, 'sha256').hexdigest()}"
