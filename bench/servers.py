"""Starts the jar and its neighbours on loopback in a temporary folder, and stops them again."""

import contextlib
import http.client
import json
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
JAVA = Path(os.environ["JAVA_HOME"], "bin/java") if "JAVA_HOME" in os.environ else "java"
KEY = secrets.token_hex(16)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(what, condition, seconds=120):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with contextlib.suppress(OSError):
            if condition():
                return
        time.sleep(0.2)
    raise SystemExit(f"Gave up waiting for {what}")


class Servers(contextlib.ExitStack):
    """Terse on its embedded PostgreSQL, which pgbench uses too, and Redis."""

    def __init__(self, java_options):
        super().__init__()
        self.java_options = java_options

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.close()
            raise
        return self

    def start(self):
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="terse-bench-")))
        self.jar = shutil.copy(ROOT / "target/terse.jar", self.folder)
        self.port, redis = free_port(), free_port()
        self.spawn(["redis-server", "--bind", "127.0.0.1", "--port", str(redis), "--save", "", "--logfile", "log"])
        self.terse = self.spawn(
            [JAVA, f"@{ROOT}/deploy/jvm.options", *self.java_options, "-jar", self.jar],
            SERVER_PORT=str(self.port),
            SPRING_DATA_REDIS_URL=f"redis://127.0.0.1:{redis}",
            TERSE_ADMIN_KEY=KEY,
            TERSE_TRUSTED_PROXIES="127.0.0.1",
            MALLOC_ARENA_MAX="2",
        )
        wait_for("Terse to start", lambda: self.request("/actuator/health"))
        data = self.folder / "data"
        self.pg_env = os.environ | {
            "PGHOST": "127.0.0.1",
            "PGPORT": (data / "postgres/postmaster.pid").read_text().splitlines()[3],
            "PGUSER": "terse",
            "PGPASSWORD": (data / "postgres.password").read_text(),
            "PGDATABASE": "postgres",
        }

    def spawn(self, command, **variables):
        process = subprocess.Popen(command, cwd=self.folder, env=os.environ | variables, stdout=sys.stderr)
        self.callback(process.wait)
        self.callback(process.terminate)
        return process

    def start_nginx(self, links):
        port = free_port()
        entries = "\n".join(f'/{code} "{url}";' for code, url in links.items())
        paths = "".join(
            f"{kind}_temp_path nginx-temp;" for kind in ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        )
        (self.folder / "nginx.conf").write_text(
            f"""
            daemon off; pid nginx.pid; worker_processes auto;
            events {{}}
            http {{
              {paths} access_log off; keepalive_requests 1000000000;
              map_hash_max_size 65536; map_hash_bucket_size 128;
              map $uri $target {{ {entries} }}
              server {{
                listen 127.0.0.1:{port} reuseport;
                if ($target) {{ return 302 $target; }}
                return 404;
              }}
            }}"""
        )
        self.spawn(["nginx", "-p", self.folder, "-e", "stderr", "-c", "nginx.conf"])
        wait_for("nginx to start", lambda: socket.create_connection(("127.0.0.1", port)).close() is None)
        return port

    def request(self, path, body=None):
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(f"http://127.0.0.1:{self.port}{path}", data, {"X-Api-Key": KEY})
        with urllib.request.urlopen(request, timeout=60) as answer:
            return answer.read().decode()

    def command(self, *arguments):
        variables = os.environ | {"TERSE_URL": f"http://127.0.0.1:{self.port}", "TERSE_KEY": KEY}
        return subprocess.Popen([JAVA, "-jar", self.jar, *arguments], env=variables, stdout=subprocess.PIPE)

    def visit(self, code):
        """Returns the seconds that one redirect took."""
        started = time.monotonic()
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=10)) as connection:
            connection.request("GET", "/" + code)
            if (status := connection.getresponse().status) != 302:
                raise SystemExit(f"A visit got {status}")
        return time.monotonic() - started

    def metric(self, series):
        return float(re.search(rf"^{re.escape(series)} (\S+)", self.request("/actuator/prometheus"), re.M)[1])

    def sql(self, statement):
        command = ["psql", "-XAtqc", statement]
        return subprocess.run(command, env=self.pg_env, check=True, capture_output=True, text=True).stdout.strip()

    def await_clicks(self):
        """Holds Terse to its promise that statistics are current within 10 seconds."""
        wait_for(
            "clicks to be folded",
            lambda: self.metric("terse_clicks_pending") == 0 and self.sql("select count(*) from click_batch") == "0",
            seconds=10,
        )

    def await_creations(self):
        """Requests that wrk left in flight would otherwise slow the next round."""
        last, now = -1, 0
        while last != now:
            time.sleep(0.3)
            last, now = now, self.metric('terse_shorten_total{result="created"}')

    def peak_megabytes(self):
        status = Path(f"/proc/{self.terse.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s+(\d+)", status)[1]) / 1024
