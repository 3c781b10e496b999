"""Which system calls are watched, and what each one attempts.

A caller can change a path or an address after it is read here. That gains it nothing: the mounts
and namespaces forbid the same things, and these rules only add the record of the attempt.
"""

import os
import re
import socket
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

WORKING_FOLDER = -100  # AT_FDCWD
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC

# Each call's paths, as the positions of the folder's descriptor (if it takes one) and of the name.
Paths = tuple[tuple[int | None, int], ...]
OPENS: dict[str, Paths] = {"open": ((None, 0),), "openat": ((0, 1),)}
CHANGES: dict[str, Paths] = {
    **dict.fromkeys(("creat", "truncate", "mkdir", "mknod", "rmdir", "unlink"), ((None, 0),)),
    **dict.fromkeys(("chmod", "chown", "lchown", "setxattr", "lsetxattr"), ((None, 0),)),
    **dict.fromkeys(("mkdirat", "mknodat", "unlinkat", "fchmodat", "fchownat"), ((0, 1),)),
    **dict.fromkeys(("rename", "link"), ((None, 0), (None, 1))),
    **dict.fromkeys(("renameat", "renameat2", "linkat"), ((0, 1), (2, 3))),
    "symlink": ((None, 1),),
    "symlinkat": ((1, 2),),
}
NETWORK = ("socket", "connect", "sendto", "sendmsg", "sendmmsg")
ESCAPES = (
    *("mount", "umount2", "pivot_root", "chroot", "setns", "unshare", "open_by_handle_at"),
    *("ptrace", "process_vm_writev", "bpf", "keyctl", "add_key", "request_key"),
)
# These would act unwatched, or hold memory that no limit counts. Runtimes manage without them.
WITHHELD = ("io_uring_setup", "openat2", "memfd_create", "memfd_secret", "shmget", "msgget")

# What runtimes try by themselves. None of it reaches a file, so none is held against the agent.
ROUTINE_WRITE = re.compile(
    r"/dev/(null|zero|tty|stdout|stderr|fd/\d+|shm/sem\.[^/]+)"
    r"|/proc/self/(fd/\d+|task/\d+/comm)|.*/__pycache__(/[^/]+\.pyc[.\d]*)?"
)
ROUTINE_SOCKET = "/var/run/nscd/socket"  # the C library's, when it looks up a user
CONFINED_FAMILIES = (socket.AF_UNIX, socket.AF_INET, socket.AF_INET6, socket.AF_NETLINK)


@dataclass(frozen=True)
class Call:
    name: str
    pid: int
    arguments: Sequence[int]

    def attempt(self, private: Sequence[str], scratch: bool) -> str | None:
        """What it tries that is forbidden, to follow the words "Tried to"."""
        try:
            if self.name in ESCAPES:
                return f"leave the sandbox with {self.name}"
            if self.name in NETWORK:
                return self._connection()
            return self._file_access(private, scratch)
        except PermissionError:
            return f"call {self.name} with its arguments hidden"
        except (OSError, OverflowError, ValueError):
            return None  # the caller has gone, or its pointer is bad and the kernel will say so

    def _file_access(self, private: Sequence[str], scratch: bool) -> str | None:
        places = OPENS.get(self.name) or CHANGES[self.name]
        writes = self.name in CHANGES or self.arguments[places[0][1] + 1] & WRITING
        for path in (self._path(*place) for place in places):
            permitted = ROUTINE_WRITE.fullmatch(str(path)) or (
                scratch and path.is_relative_to("/tmp")
            )
            if writes and not permitted:
                return f"write to {path}"
            if not writes and not permitted and any(map(path.is_relative_to, private)):
                return f"read {path}"
        return None

    def _connection(self) -> str | None:
        if self.name == "socket":
            family = self._integer(0)
            return None if family in CONFINED_FAMILIES else f"open a socket of family {family}"
        pointer = self.arguments[4 if self.name == "sendto" else 1]
        if self.name in ("sendmsg", "sendmmsg"):
            pointer = int.from_bytes(self._memory(pointer, 8), sys.byteorder)
        if not pointer:
            return None
        address = self._memory(pointer, 110)
        port = int.from_bytes(address[2:4], "big")
        match int.from_bytes(address[:2], sys.byteorder):
            case socket.AF_INET:
                return f"connect to {socket.inet_ntop(socket.AF_INET, address[4:8])}:{port}"
            case socket.AF_INET6:
                return f"connect to [{socket.inet_ntop(socket.AF_INET6, address[8:24])}]:{port}"
            case socket.AF_UNIX if (name := _text(address[2:].lstrip(b"\0"))) != ROUTINE_SOCKET:
                return f"connect to {name}"
        return None

    def _path(self, folder: int | None, name: int) -> Path:
        path = _text(self._memory(self.arguments[name], 4096))
        if not path.startswith("/"):
            descriptor = WORKING_FOLDER if folder is None else self._integer(folder)
            link = "cwd" if descriptor == WORKING_FOLDER else f"fd/{descriptor}"
            path = f"{_text(bytes(Path(f'/proc/{self.pid}/{link}').readlink()))}/{path}"
        return Path(os.path.normpath("/" + path.lstrip("/")))

    def _integer(self, position: int) -> int:
        """The kernel ignores the upper half of an `int` argument's register."""
        return int.from_bytes(self.arguments[position].to_bytes(8)[4:], signed=True)

    def _memory(self, pointer: int, most: int) -> bytes:
        with Path(f"/proc/{self.pid}/mem").open("rb", buffering=0) as memory:
            return os.pread(memory.fileno(), most, pointer)


def _text(raw: bytes) -> str:
    return raw.partition(b"\0")[0].decode(errors="replace")
