"""What a sandboxed command sees and may use, as bubblewrap's arguments."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

AGENT_FOLDER = "/agent"
# Without it, a library that asks for its own host name would try a name server.
HOSTS = Path(__file__).with_name("hosts")
# Not all of /usr, where /usr/src and /usr/local/var hold deployments and their data.
RUNTIME = (
    *(f"{root}/{name}" for root in ("", "/usr") for name in ("bin", "sbin", "lib", "lib64")),
    *("/usr/libexec", "/usr/share", "/usr/local/bin", "/usr/local/lib"),
    *("/etc/alternatives", "/etc/ld.so.cache"),
)
VARIABLES = {
    "PATH": "/usr/local/bin:/usr/bin:/bin",
    "HOME": "/nonexistent",
    "LANG": "C.UTF-8",
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTHONUNBUFFERED": "1",
    # Numerical libraries would start a thread for each core, and meet the limit on processes.
    "OMP_NUM_THREADS": "1",
}
ISOLATION = (
    *("--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"),
    *("--uid", "65534", "--gid", "65534", "--hostname", "sandbox"),
    *("--die-with-parent", "--new-session", "--clearenv"),
)


@dataclass(frozen=True)
class Confinement:
    files: Path
    private: tuple[Path, ...]
    seconds: float
    memory: int  # bytes, like scratch
    processes: int
    scratch: int

    def arguments(self, command: Sequence[str]) -> list[str]:
        variables = [word for pair in VARIABLES.items() for word in ("--setenv", *pair)]
        return [*ISOLATION, *variables, *self._mounts(), "--chdir", AGENT_FOLDER, "--", *command]

    def watched_folders(self) -> list[str]:
        """Reading in these is an offence. A service's home may be a name the sandbox uses too."""
        shared = {"/", AGENT_FOLDER, VARIABLES["HOME"]}
        return sorted(set(map(str, self.private)) - shared)

    def _mounts(self) -> Iterator[str]:
        for place in map(Path, RUNTIME):
            yield from ("--ro-bind-try", str(place), str(place))
            yield from self._masks(place)
        yield from ("--ro-bind", str(self.files), AGENT_FOLDER, "--proc", "/proc", "--dev", "/dev")
        yield from ("--ro-bind", str(HOSTS), "/etc/hosts")
        if self.scratch:
            yield from ("--size", str(self.scratch), "--tmpfs", "/tmp")
        for writable in ("/proc", "/dev", "/"):
            yield from ("--remount-ro", writable)

    def _masks(self, place: Path) -> Iterator[str]:
        """An empty folder over each private one that lies within the runtime, innermost first."""
        source = place.resolve()
        for path in sorted(set(self.private), reverse=True):
            if path.is_relative_to(source) and path.is_dir():
                inside = str(place / path.relative_to(source))
                yield from ("--tmpfs", inside, "--remount-ro", inside)
