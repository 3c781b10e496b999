"""The private PostgreSQL and Redis, the web server and the worker, run under a supervisor."""
