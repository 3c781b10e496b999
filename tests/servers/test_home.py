import stat
from concurrent.futures import ThreadPoolExecutor

import environ
import pytest
import redis

from metis_review.errors import BadInputError
from metis_review.home import Home


def test_racing_first_starts_agree_on_one_secret_that_only_its_owner_reads(tmp_path, monkeypatch):
    monkeypatch.delenv("SECRET_KEY", raising=False)
    home = Home(tmp_path / "home")
    with ThreadPoolExecutor(16) as pool:
        (key,) = set(pool.map(lambda _: home.secret_key(), range(64)))
    assert len(key) >= 50
    assert stat.S_IMODE((home.path / "secret_key").stat().st_mode) == 0o600
    assert Home(tmp_path / "other").secret_key() != key


def test_the_environment_supplies_servers_and_the_secret(tmp_path, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "postgres://web@db.invalid/metis")
    monkeypatch.setenv("REDIS_URL", "redis://cache.invalid")
    monkeypatch.setenv("SECRET_KEY", "given")
    home = Home(tmp_path)
    assert home.owner_url == home.database_url == "postgres://web@db.invalid/metis"
    assert (home.redis_url, home.secret_key()) == ("redis://cache.invalid", "given")
    monkeypatch.setenv("DATABASE_OWNER_URL", "postgres://owner@db.invalid/metis")
    assert home.owner_url == "postgres://owner@db.invalid/metis"


def test_the_sockets_of_a_home_with_a_long_odd_path_are_short_and_parse(tmp_path):
    home = Home(tmp_path / ("é ?#%" * 40))
    database = environ.Env.db_url_config(home.database_url)
    socket = redis.Redis.from_url(home.redis_url).get_connection_kwargs()["path"]
    assert (database["HOST"], database["NAME"]) == (f"{home.sockets}/postgres", "metis")
    assert socket == f"{home.sockets}/redis.sock"
    assert len(socket) < 80


def test_a_home_that_cannot_be_made_is_reported_with_the_remedy(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(BadInputError, match="Set METIS_HOME"):
        Home(tmp_path / "file" / "home").create()
