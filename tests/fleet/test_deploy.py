"""Checks deploy/ with its own tools, and runs the commands that it contains."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import parse_qs, urlsplit
from urllib.request import urlopen

import pytest
import yaml
from psycopg.conninfo import conninfo_to_dict
from redis.connection import parse_url

from tests.cli import contents, started, succeed
from tests.services import free_port, is_listening, require, wait_until
from tests.web import department

DEPLOY = Path(__file__).parents[2] / "deploy"


def output_of(program, hint, *arguments):
    secrets = dict.fromkeys(["POSTGRES_PASSWORD", "REDIS_PASSWORD", "HOMEPAGER_TOKEN"], "x")
    command = [require(shutil.which(program), hint), *arguments]
    result = subprocess.run(command, env=os.environ | secrets, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def compose_commands(_):
    hint = "micromamba install -c conda-forge docker-compose"
    arguments = ["-f", DEPLOY / "compose.yaml", "--profile", "tools", "config", "--format", "json"]
    services = json.loads(output_of("docker-compose", hint, *arguments))["services"].values()
    return [service["command"] for service in services if service["image"] == "homepager"]


def kubernetes_commands(_):
    hint = "micromamba install -c conda-forge kubernetes-client"
    built = yaml.safe_load_all(output_of("kubectl", hint, "kustomize", DEPLOY / "kubernetes"))
    specs = (each["spec"].get("jobTemplate", each)["spec"] for each in built)
    return [s["template"]["spec"]["containers"][0]["args"] for s in specs if "template" in s]


def systemd_commands(folder):
    program, commands = "/opt/homepager/bin/homepager", []
    for unit in (DEPLOY / "systemd").glob("homepager-*"):
        commands += re.findall(rf"^ExecStart={program} (.*)", unit.read_text(), re.M)
        (folder / unit.name).write_text(unit.read_text().replace(program, sys.executable))
    output_of("systemd-analyze", "apt-get install systemd", "verify", *folder.glob("homepager-*"))
    return [command.split() for command in commands]


def test_compose_takes_any_password(tmp_path):
    password = "a/b@c+d#e%41?"
    service = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]["worker"]
    given = {n: re.sub(r"\$\{.*?\}", password, v) for n, v in service["environment"].items()}
    (program := tmp_path / "homepager").write_text('#!/bin/sh\necho "ARGUMENTS=$*"; /usr/bin/env\n')
    program.chmod(0o755)
    (tmp_path / "python").symlink_to(sys.executable)
    command = [*service.get("entrypoint", ["homepager"]), *service["command"]]
    printed = subprocess.check_output(command, env=given | {"PATH": str(tmp_path)}, text=True)
    seen = dict(line.split("=", 1) for line in printed.splitlines())
    assert seen["ARGUMENTS"].split() == service["command"]
    redis, store = parse_url(seen["HOMEPAGER_REDIS"]), conninfo_to_dict(seen["HOMEPAGER_STORE"])
    assert (redis["host"], redis["password"]) == ("redis", password)
    assert (store["host"], store.get("password") or seen["PGPASSWORD"]) == ("postgres", password)


def test_a_verified_connection_names_its_authority():
    """libpq looks in the home folder otherwise, which the units hide."""
    url = re.search("HOMEPAGER_STORE=(.*)", (DEPLOY / "systemd/homepager.env").read_text())[1]
    query = parse_qs(urlsplit(url).query)
    assert query["sslmode"] == ["verify-full"]
    assert query["sslrootcert"][0].startswith("/etc/")


@pytest.mark.parametrize("commands_of", [compose_commands, kubernetes_commands, systemd_commands])
def test_the_commands_run_a_fleet(commands_of, web, redis, postgres_url, tmp_path):
    ports = {"9400": free_port(), "8765": free_port()}

    def on_loopback(word):
        return re.sub("9400|8765", lambda m: str(ports[m[0]]), word).replace("0.0.0.0", "127.0.0.1")

    commands = {command[0]: [*map(on_loopback, command)] for command in commands_of(tmp_path)}
    variables = {
        "REDIS": redis.url,
        "STORE": postgres_url,
        "WARC": str(tmp_path),
        "TOKEN": "t" * 20,
    }
    options = {"env": {f"HOMEPAGER_{name}": v for name, v in variables.items()}, "cwd": tmp_path}
    site, log = web.serve(department(2)), tmp_path / "log"
    with ExitStack() as stack:
        worker = stack.enter_context(started(*commands.pop("worker"), log=log, **options))
        succeed("crawl", site.url, "--delay", 0, "--submit-only", **options)
        stack.enter_context(started(*commands.pop("review"), log=log, **options))
        wait_until(lambda: f"{site.name}: 3 pages" in log.read_text())
        wait_until(lambda: is_listening(ports["8765"]))
        with urlopen(f"http://127.0.0.1:{ports['9400']}/health") as reply:
            assert reply.read() == b"ok\n"
        (last,) = commands.values()
        succeed(*last, **options)
        worker.terminate()
        assert worker.wait(60) == 0
    assert len(contents(store=postgres_url)) == 3
