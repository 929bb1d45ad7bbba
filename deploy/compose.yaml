# Set POSTGRES_PASSWORD, REDIS_PASSWORD and HOMEPAGER_TOKEN first. See docs/operations.md.
name: homepager

x-homepager: &homepager
  image: homepager
  build: {context: .., dockerfile: deploy/Dockerfile}
  init: true
  # A password may hold / or @, and Compose cannot escape it for a URL.
  entrypoint:
    - python
    - -c
    - |
      import os, sys, urllib.parse
      password = urllib.parse.quote(os.environ["REDIS_PASSWORD"], safe="")
      os.environ["HOMEPAGER_REDIS"] = os.environ["HOMEPAGER_REDIS"].replace("//", f"//:{password}@")
      os.execvp("homepager", ["homepager", *sys.argv[1:]])
  environment:
    HOMEPAGER_REDIS: redis://redis:6379/0
    REDIS_PASSWORD: ${REDIS_PASSWORD:?}
    HOMEPAGER_STORE: postgresql://homepager@postgres:5432/homepager
    PGPASSWORD: ${POSTGRES_PASSWORD:?}
    HOMEPAGER_WARC: /data/warc
    HOMEPAGER_TOKEN: ${HOMEPAGER_TOKEN:?}
    HOMEPAGER_LOG_JSON: "1"
  volumes: [warc:/data/warc]
  depends_on:
    redis: {condition: service_healthy}
    postgres: {condition: service_healthy}

services:
  redis:
    image: redis:7
    command: [redis-server, --appendonly, "yes", --maxmemory-policy, noeviction,
              --requirepass, "${REDIS_PASSWORD:?}"]
    environment: {REDISCLI_AUTH: "${REDIS_PASSWORD:?}"}
    volumes: [redis:/data]
    healthcheck: {test: [CMD-SHELL, redis-cli ping | grep PONG], interval: 5s}
    restart: unless-stopped

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: homepager
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck: {test: [CMD, pg_isready, -h, 127.0.0.1, -U, homepager], interval: 5s}
    restart: unless-stopped

  # Chromium's sandbox needs user namespaces, which Docker's default seccomp profile refuses.
  # Without a profile that allows them (security_opt), a worker says that it runs with no sandbox.
  worker:
    <<: *homepager
    command: [worker, --metrics, "0.0.0.0:9400"]
    deploy: {replicas: 2}
    mem_limit: 6g
    stop_grace_period: 30s
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:9400/health')"]
      interval: 30s
    restart: unless-stopped

  # It restarts until the first seeds have created the collection.
  review:
    <<: *homepager
    command: [review, --host, 0.0.0.0, --port, "8765", --no-browser]
    ports: ["127.0.0.1:8765:8765"]
    restart: unless-stopped

  # docker compose run --rm homepager COMMAND...
  homepager:
    <<: *homepager
    profiles: [tools]
    command: [status]

volumes: {redis: {}, postgres: {}, warc: {}}
