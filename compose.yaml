# See docs/production.md.
x-environment: &environment
  METIS_URL: https://${METIS_HOST:?}
  DATABASE_URL: postgres://metis_web:${WEB_PASSWORD:?}@postgres/metis
  REDIS_URL: redis://redis/0
  METIS_SECOND_FACTOR_FOR_ALL: "true"

x-metis: &metis
  build: .
  environment: *environment
  volumes: [home:/var/lib/metis, cache:/var/cache/metis]
  restart: unless-stopped
  depends_on:
    owner: {condition: service_completed_successfully}

services:
  web: *metis

  worker:
    <<: *metis
    command: worker
    stop_grace_period: 60s
    deploy: {replicas: 2}

  # The only one with the owner's sign-in: it migrates, and runs backups and restores.
  owner:
    <<: *metis
    command: migrate
    restart: "no"
    environment:
      <<: *environment
      DATABASE_OWNER_URL: postgres://metis_owner:${OWNER_PASSWORD:?}@postgres/metis
      METIS_BACKUP_ENCRYPT_TO: ${METIS_BACKUP_ENCRYPT_TO:-}
    volumes: [home:/var/lib/metis, backups:/backups]
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_started}

  postgres:
    image: postgres:18
    command: >-
      -c jit=off -c client_connection_check_interval=1s -c log_min_messages=log
      -c log_min_error_statement=panic -c log_error_verbosity=terse
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    configs: [{source: roles, target: /docker-entrypoint-initdb.d/roles.sql}]
    volumes: [postgres:/var/lib/postgresql]
    healthcheck: {test: pg_isready --host 127.0.0.1, interval: 2s, retries: 60}
    restart: unless-stopped

  redis:
    image: redis:8
    command: [redis-server, --save, ""]
    restart: unless-stopped

  proxy:
    image: caddy:2
    command: caddy reverse-proxy --from ${METIS_HOST:?} --to web:8000
    ports: ["80:80", "443:443"]
    volumes: [certificates:/data]
    restart: unless-stopped

configs:
  roles:
    content: |
      CREATE ROLE metis_app NOLOGIN;
      CREATE ROLE metis_custody NOLOGIN;
      CREATE ROLE metis_owner LOGIN PASSWORD '${OWNER_PASSWORD}' IN ROLE metis_app, metis_custody;
      CREATE ROLE metis_web LOGIN NOINHERIT PASSWORD '${WEB_PASSWORD}' IN ROLE metis_app, metis_custody;
      CREATE DATABASE metis OWNER metis_owner;

volumes: {backups: {}, cache: {}, certificates: {}, home: {}, postgres: {}}
