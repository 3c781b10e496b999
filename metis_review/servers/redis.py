"""The private Redis. It saves nothing, because PostgreSQL knows what work is owed."""

import redis

from metis_review.servers.programs import program
from metis_review.servers.server import Server


class Redis(Server):
    name = "redis"

    def start(self) -> None:
        self.spawn(
            [
                program(self.home, "redis-server"),
                *("--port", "0"),
                *("--unixsocket", self.home.sockets / "redis.sock"),
                *("--unixsocketperm", "600"),
                *("--save", ""),
            ],
            env={"LC_ALL": "C"},
            umask=0o077,
        )

    def is_ready(self) -> bool:
        try:
            with redis.Redis.from_url(self.home.redis_url) as connection:
                return bool(connection.ping())
        except redis.RedisError:
            return False
