import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]


def test_compose_accepts_the_file_and_keeps_neo4j_on_loopback():
    plugin = (
        shutil.which("docker")
        and not subprocess.run(["docker", "compose", "version"], capture_output=True).returncode
    )
    if not plugin and not shutil.which("docker-compose"):
        pytest.skip("Docker Compose is not installed")
    command = [*(["docker", "compose"] if plugin else ["docker-compose"]), "config", "--format", "json"]

    def config(password):
        environment = {**os.environ, "NEO4J_PASSWORD": password}
        return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)

    service = json.loads(config("a password").stdout)["services"]["neo4j"]
    assert service["environment"]["NEO4J_AUTH"] == "neo4j/a password"
    assert {port["host_ip"] for port in service["ports"]} == {"127.0.0.1"}
    assert "set NEO4J_PASSWORD" in config("").stderr
    assert "without a slash" in config("").stderr
    assert service["stop_grace_period"] == "10m0s"
