"""A local Neo4j Community server for people without Docker. It listens on loopback only."""

import json
import logging
import os
import re
import secrets
import socket
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import filelock
import psutil

from verbmotif.graph.neo4j.address import HEAP, PAGE_CACHE, PORT
from verbmotif.graph.neo4j.maven import jars, java
from verbmotif.support.errors import StoreError
from verbmotif.support.files import atomic_write, data_folder

_SERVER = "org.neo4j:neo4j:5.26.30"
_BROWSER = "org.neo4j.client:neo4j-browser:5.24.0"
_OPENS = [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.nio", "java.io", "sun.nio.ch")]
_PATIENCE = 600  # seconds; recovery after a crash and the last checkpoint can both take minutes

log = logging.getLogger("verbmotif")


class LocalServer:
    """The server whose data is in `home`: by default $VERBMOTIF_NEO4J_HOME, else the user's data folder."""

    def __init__(self, home: str | os.PathLike[str] | None = None) -> None:
        chosen = home or os.environ.get("VERBMOTIF_NEO4J_HOME") or data_folder() / "neo4j"
        self.home = Path(chosen).expanduser().resolve()
        self._state = self.home / "server.json"
        self._log = self.home / "console.log"
        self.password_file = self.home / "password"
        self.unfinished_import = self.home / "import-unfinished"

    @property
    def uri(self) -> str | None:
        """The address of the running server, or None."""
        return f"bolt://127.0.0.1:{self._read_state()['port']}" if self._process() else None

    @property
    def browser_url(self) -> str | None:
        port = self._process() and self._read_state()["browser_port"]
        return f"http://127.0.0.1:{port}" if port else None

    def start(
        self,
        *,
        port: int = PORT,
        heap: str = HEAP,
        page_cache: str = PAGE_CACHE,
        browser_port: int | None = None,
    ) -> str:
        """Start the server unless it runs, and return its URI. Port 0 takes any free port."""
        for option, size in (("--heap", heap), ("--page-cache", page_cache)):
            if not re.fullmatch(r"[1-9]\d*[mMgG]", size):
                raise StoreError(f"{option} is {size!r}, but must be a size such as 512m or 2g")
        self.check_home()
        with self._lock():
            if uri := self.uri:
                return uri
            if self.unfinished_import.exists():
                raise StoreError("an import was cut short: run `verbmotif neo4j import` again")
            port = _free_port(port, "--port")
            if browser_port is not None:
                browser_port = _free_port(browser_port, "--browser-port")
            self.prepare()
            self._configure(port, page_cache, browser_port)
            command = [
                *self._java([_SERVER, _BROWSER] if browser_port else [_SERVER], f"-Xmx{heap}"),
                "org.neo4j.server.CommunityEntryPoint",
                f"--home-dir={self.home}",
                f"--config-dir={self.home / 'conf'}",
                "--console-mode",
            ]
            with self._log.open("w") as console:
                server = psutil.Popen(
                    command,
                    cwd=self.home,
                    stdin=subprocess.DEVNULL,
                    stdout=console,
                    stderr=console,
                    start_new_session=True,
                )
            with atomic_write(self._state) as partial:
                partial.write_text(
                    json.dumps({"pid": server.pid, "port": port, "browser_port": browser_port})
                )
            self._await_start(server)
            return f"bolt://127.0.0.1:{port}"

    def stop(self) -> bool:
        """Stop the server cleanly, but on Windows at once. Returns whether it was running."""
        process = self._process()
        if process is None:
            return False
        process.terminate()
        deadline = time.monotonic() + _PATIENCE
        # Its command line is gone before its files are released, so wait for the process itself.
        while not _has_ended(process):
            if time.monotonic() > deadline:
                raise StoreError(f"the server (process {process.pid}) has not stopped: see {self._log}")
            time.sleep(0.1)
        self._state.unlink(missing_ok=True)
        return True

    def prepare(self) -> None:
        """Make the home folder, with a generated password that only the user can read."""
        if self.password_file.exists():
            return
        log.info("setting up Neo4j in %s; the first time, Maven fetches about 150 MB", self.home)
        self.home.mkdir(parents=True, exist_ok=True, mode=0o700)
        (self.home / "conf").mkdir(exist_ok=True)
        password = secrets.token_hex(16)
        self.admin(["dbms", "set-initial-password", password])
        with atomic_write(self.password_file) as partial:
            partial.touch(mode=0o600)
            partial.write_text(password)

    def admin(self, arguments: Sequence[str]) -> None:
        """Run `neo4j-admin`. Its arguments go through a private file, since they may hold the password."""
        listed = self.home / "admin-arguments"
        listed.touch(mode=0o600)
        try:
            words = ["org.neo4j.cli.AdminTool", *arguments]
            listed.write_text("\n".join(json.dumps(word, ensure_ascii=False) for word in words), "utf-8")
            done = subprocess.run(
                [*self._java([_SERVER], "-Xmx1g"), f"@{listed}"],
                cwd=self.home,
                env={**os.environ, "NEO4J_HOME": str(self.home), "NEO4J_CONF": str(self.home / "conf")},
                capture_output=True,
                text=True,
                check=False,
            )
        finally:
            listed.unlink()
        if done.returncode:
            cause = " ".join((done.stderr.strip() or done.stdout.strip()).splitlines()[:3])
            raise StoreError(f"neo4j-admin {' '.join(arguments[:2])} failed: {cause}")

    def _lock(self) -> filelock.BaseFileLock:
        self.home.mkdir(parents=True, exist_ok=True, mode=0o700)
        return filelock.FileLock(self.home / "start.lock")

    def check_home(self) -> None:
        """Setting up would rewrite the configuration and the password of a Neo4j that is not ours."""
        if not self.password_file.exists() and (self.home / "conf" / "neo4j.conf").exists():
            raise StoreError(
                f"{self.home} holds another Neo4j: set VERBMOTIF_NEO4J_HOME to a new folder, or reach it with --db"
            )

    def _java(self, artifacts: list[str], heap: str) -> list[str]:
        command = java()
        class_path = os.pathsep.join(str(jars(artifact) / "*") for artifact in artifacts)
        return [command, heap, "-Dfile.encoding=UTF-8", *_OPENS, "-cp", class_path]

    def _configure(self, port: int, page_cache: str, browser_port: int | None) -> None:
        settings = {
            "server.default_listen_address": "127.0.0.1",
            "server.bolt.listen_address": f"127.0.0.1:{port}",
            "server.bolt.advertised_address": f"127.0.0.1:{port}",
            "server.http.enabled": str(browser_port is not None).lower(),
            "server.http.listen_address": f"127.0.0.1:{browser_port or 7474}",
            "server.memory.pagecache.size": page_cache,
            # Without this, LOAD CSV reads any local file.
            "server.directories.import": "import",
            "dbms.usage_report.enabled": "false",
            "client.allow_telemetry": "false",
            # By default two days of transaction logs are kept, which double the disk space of a load.
            "db.tx_log.rotation.retention_policy": "512M size",
            "db.tx_log.preallocate": "false",
        }
        lines = [
            "# Written anew by each `verbmotif neo4j start`.",
            *(f"{k}={v}" for k, v in settings.items()),
        ]
        (self.home / "conf" / "neo4j.conf").write_text("\n".join(lines) + "\n")

    def _await_start(self, server: psutil.Popen) -> None:
        deadline = time.monotonic() + _PATIENCE
        while "Started." not in (said := self._log.read_text(errors="replace")):
            if server.poll() is not None or time.monotonic() > deadline:
                self.stop()
                cause = next((line for line in said.splitlines() if "ERROR" in line), said.strip()[-200:])
                raise StoreError(f"Neo4j did not start (see {self._log}): {' '.join(cause.split())}")
            time.sleep(0.1)

    def _read_state(self) -> dict[str, Any]:
        try:
            return dict(json.loads(self._state.read_text()))
        except FileNotFoundError:
            return {}

    def _process(self) -> psutil.Process | None:
        try:
            process = psutil.Process(self._read_state()["pid"])
            # After a reboot, the number may belong to another program.
            return process if f"--home-dir={self.home}" in process.cmdline() else None
        except (KeyError, psutil.Error):
            return None


def local_password(host: str | None, port: int) -> str | None:
    """The generated password, if this address is the running local server's. No other server is sent it."""
    server = LocalServer()
    if host in ("localhost", "127.0.0.1") and server.uri == f"bolt://127.0.0.1:{port}":
        return server.password_file.read_text()
    return None


def _has_ended(process: psutil.Process) -> bool:
    try:
        process.wait(0)
    except psutil.TimeoutExpired:
        # A container may have nobody to collect a dead process.
        with suppress(psutil.NoSuchProcess):
            return process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1
    return True


def _free_port(port: int, option: str) -> int:
    try:
        with socket.create_server(("127.0.0.1", port)) as probe:
            return int(probe.getsockname()[1])
    except (OSError, OverflowError):
        raise StoreError(f"port {port} is in use or not allowed: choose another with {option}") from None
