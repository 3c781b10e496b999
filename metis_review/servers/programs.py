"""PostgreSQL and Redis from conda-forge, installed once into the shared cache."""

import asyncio
import os
import shutil
import sys
from pathlib import Path

from metis_review.home import Home
from metis_review.locks import holding
from metis_review.servers.processes import ServerError

# A data folder belongs to one major version of PostgreSQL.
POSTGRES_VERSION = 18
REDIS_VERSION = 8


def program(home: Home, name: str) -> str:
    return str(_prefix(home) / "bin" / name)


def install(home: Home) -> None:
    prefix = _prefix(home)
    complete = prefix / ".complete"
    if complete.exists():
        return
    # Under root, PostgreSQL runs as another user, who must be able to read its programs.
    umask = os.umask(0o022)
    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with holding(prefix.parent / "install.lock"):
            if not complete.exists():
                print("Downloading PostgreSQL and Redis (first start only)…", file=sys.stderr)
                shutil.rmtree(prefix, ignore_errors=True)
                asyncio.run(_download(prefix))
                complete.touch()
    except Exception as error:  # rattler's errors have no common base
        raise ServerError(
            f"Could not install PostgreSQL and Redis in {prefix}: {error}\n"
            "Check the network and METIS_CACHE, or set DATABASE_URL and REDIS_URL to use your own."
        ) from error
    finally:
        os.umask(umask)


def _prefix(home: Home) -> Path:
    return home.cache / "servers" / f"postgresql-{POSTGRES_VERSION}-redis-{REDIS_VERSION}"


async def _download(prefix: Path) -> None:
    import rattler

    records = await rattler.solve(
        ["conda-forge"],
        [f"postgresql {POSTGRES_VERSION}.*", f"redis-server {REDIS_VERSION}.*"],
        gateway=rattler.Gateway(cache_dir=prefix.parent / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(
        records, prefix, cache_dir=prefix.parent / "packages", show_progress=False
    )
