"""A real PostgreSQL server of the tests' own, and a real PgBouncer in front of it."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from glob import glob
from pathlib import Path

import pytest


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Postgres:
    def __init__(self, programs, folder):
        self.programs, self.folder = programs, folder
        self.user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        if self.user:  # PostgreSQL refuses to run as root.
            shutil.chown(folder, self.user)
        self.port = free_port()
        self.url = f"postgresql://chef@127.0.0.1:{self.port}/postgres"
        self.run("initdb", "--username=chef", "--auth=trust", "--encoding=UTF8", "--no-sync")

    def run(self, program, *arguments):
        command = [self.programs / program, "--pgdata=data", *arguments]
        subprocess.run(command, cwd=self.folder, user=self.user, check=True)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -c unix_socket_directories="
        self.run("pg_ctl", "start", "--log=log", f"--options={options}")

    def stop(self):
        self.run("pg_ctl", "stop", "--mode=immediate")


@contextmanager
def running():
    found = shutil.which("initdb") or max(glob("/usr/lib/postgresql/*/bin/initdb"), default=None)
    if not found:
        pytest.skip("PostgreSQL's server is not installed: there is no initdb")
    with tempfile.TemporaryDirectory() as folder:
        postgres = Postgres(Path(found).parent, folder)
        postgres.start()
        try:
            yield postgres
        finally:
            postgres.stop()


@contextmanager
def pooled(database):
    """The address of a PgBouncer in transaction mode, which changes connections all the time."""
    program = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")
    if not program:
        pytest.skip("PgBouncer is not installed")
    port = free_port()
    Path(database.folder, "pgbouncer.ini").write_text(
        f"[databases]\n* = host=127.0.0.1 port={database.port} user=chef\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        "auth_type = any\npool_mode = transaction\ndefault_pool_size = 5\nserver_round_robin = 1\n"
    )
    command = [program, "--quiet", "pgbouncer.ini"]
    with subprocess.Popen(command, cwd=database.folder, user=database.user) as bouncer:
        try:
            while not is_listening(port):
                assert bouncer.poll() is None, "PgBouncer did not start."
                time.sleep(0.05)
            yield f"postgresql://chef@127.0.0.1:{port}/postgres"
        finally:
            bouncer.kill()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
