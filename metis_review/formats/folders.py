"""Lists the files of a folder or a zip, by their relative paths."""

import os
import shutil
import tempfile
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from metis_review.errors import BadInputError
from metis_review.formats import limits
from metis_review.formats.archives import check_file_count, open_zip, unpacking

LITTER = {"__macosx", "thumbs.db", "desktop.ini", "icon\r", "$recycle.bin"}
UTF8_FLAG = 0x800


class Member(NamedTuple):
    name: str
    fetch: Callable[[], Path]  # valid until the next member is asked for


def files_in_folder(folder: Path) -> Iterator[Member]:
    paths: list[Path] = []
    for parent, folders, files in os.walk(folder, onerror=_stop):
        folders[:] = [name for name in folders if not _is_litter(name)]
        paths += [path for name in folders if (path := Path(parent, name)).is_symlink()]
        paths += [Path(parent, name) for name in files if not _is_litter(name)]
        check_file_count(len(paths))
    named = [(_composed(path.relative_to(folder).as_posix()), path) for path in paths]
    for name, path in sorted(named):
        yield Member(name, partial(_unless_link, path))


def files_in_zip(path: Path, zip_name: str) -> Iterator[Member]:
    with open_zip(path, limits.ZIP_BYTES) as archive, tempfile.TemporaryDirectory() as scratch:
        target = Path(scratch, "member")  # a member's own name is never used as a path
        members = (
            Member(_name_of(member), partial(_unpack, archive, member, target))
            for member in archive.infolist()
        )
        yield from tidied(members, PurePosixPath(zip_name).stem)


def tidied(members: Iterable[Member], folder: str) -> list[Member]:
    """In order, without litter, and without the `folder` that only wraps them all."""
    files = [
        Member(name, member.fetch)
        for member in members
        if not (name := _relative(member.name)).endswith("/")
        and not any(map(_is_litter, name.split("/")))
    ]
    wrapper = _wrapper([file.name for file in files], _composed(folder))
    files.sort(key=lambda file: file.name)
    return [Member(name.removeprefix(wrapper), fetch) for name, fetch in files]


def _stop(error: OSError) -> None:
    raise error


def _is_litter(name: str) -> bool:
    hidden = name.startswith((".", "~$")) and name not in (".", "..")
    return hidden or name.lower() in LITTER


def _composed(name: str) -> str:
    """macOS stores an accent apart from its letter, which would change the record's id."""
    return unicodedata.normalize("NFC", name)


def _unless_link(path: Path) -> Path:
    if path.is_symlink():
        raise BadInputError("it is a link; put the file itself in the folder")
    return path


def _name_of(member: zipfile.ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & UTF8_FLAG:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so
            name = name.encode("cp437").decode()
    return name


def _relative(name: str) -> str:
    parts = _composed(name).replace("\\", "/").split("/")
    return "/".join([part for part in parts[:-1] if part not in ("", ".", "..")] + parts[-1:])


def _wrapper(names: Sequence[str], folder: str) -> str:
    """Compressing a folder puts everything inside it, and that folder is no matter."""
    tops = {name.partition("/")[0] + "/" for name in names}
    if len(tops) != 1:
        return ""
    top = tops.pop()
    has_subfolders = any(name.count("/") > 1 for name in names)
    return top if has_subfolders or top == f"{folder}/" else ""


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo, target: Path) -> Path:
    with unpacking(), archive.open(member) as source, target.open("wb") as copy:
        shutil.copyfileobj(source, copy)
    return target
