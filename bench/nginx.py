"""A real nginx on 127.0.0.1, for the benchmark and the tests."""
import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

CONFIGURATION = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    log_format short '$status $body_bytes_sent $request_uri';
    access_log access.log short;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .;
    sendfile on;
    server {{ listen 127.0.0.1:{port}; root "{folder}"; {directives} }}
}}
"""


def without_proxies(environment: Mapping[str, str]) -> dict[str, str]:
    return {k: v for k, v in environment.items() if not k.lower().endswith("_proxy")}


@dataclass
class Nginx:
    url: str
    log: Path

    def requests(self) -> list[str]:
        """Each as "STATUS BYTES /PATH"."""
        return self.log.read_text("utf-8").splitlines()


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


@contextmanager
def nginx(folder: Path, directives: str = "") -> Iterator[Nginx]:
    """Serves `folder`. `directives` go in its server block."""
    program = shutil.which("nginx", path=os.environ["PATH"] + os.pathsep + "/usr/sbin") or "nginx"
    with tempfile.TemporaryDirectory(prefix="lade-nginx-") as name:
        home, port = Path(name), free_port()
        (home / "nginx.conf").write_text(
            CONFIGURATION.format(port=port, folder=folder, directives=directives), "utf-8")
        process = subprocess.Popen([program, "-p", home, "-c", "nginx.conf", "-e", "error.log"])
        try:
            while not (home / "nginx.pid").exists():  # written once it listens
                if process.poll() is not None:
                    raise RuntimeError((home / "error.log").read_text("utf-8"))
                time.sleep(0.005)
            yield Nginx(f"http://127.0.0.1:{port}", home / "access.log")
        finally:
            process.kill()
            process.wait()
