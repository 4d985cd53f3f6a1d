"""Reading from a server."""
import os
import random
import select
import shutil
import socket
import socketserver
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from frame import LADE, Row, figures, made, run, scratch, speedup, timed
from games import pack_command
from nginx import nginx

FILES, NEIGHBOURS, FILE_SIZE, DELAY = 100_000, 1000, 2000, 0.020


def path_of(number: int) -> str:
    return f"Assets/region{number // NEIGHBOURS:03}/tile{number:06}.bin"


def make_site(site: Path) -> None:
    """A pack of every file, and one folder of them loose."""
    tree, noise = site / "tree", random.Random(1)
    for number in range(FILES):
        path = tree / path_of(number)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(noise.randbytes(FILE_SIZE))
    run(pack_command(tree, site / "data.pak"))
    folder = Path(path_of(FILES // 2)).parent
    shutil.copytree(tree / folder, site / folder)
    shutil.rmtree(tree)


@contextmanager
def delayed(url: str) -> Iterator[str]:
    """The URL of a relay that holds each request back."""
    class Relay(socketserver.BaseRequestHandler):
        def handle(self) -> None:
            with socket.create_connection(("127.0.0.1", int(url.rpartition(":")[2]))) as server:
                self.request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                while True:
                    ready = select.select([self.request, server], [], [])[0][0]
                    data = ready.recv(1 << 20)
                    if not data:
                        return
                    if ready is not server:
                        time.sleep(DELAY)
                    (self.request if ready is server else server).sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as relay:
        threading.Thread(target=relay.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{relay.server_address[1]}"
        finally:
            relay.shutdown()


def cold_read(site: Path) -> Row:
    requests = size = 0
    for number in range(0, FILES, 11_111):
        with nginx(site) as server:
            run([LADE, "-C", f"{server.url}/data.pak", "cat", path_of(number)])
            run(["curl", "-s", server.url])  # by its answer, the requests before it are in the log
            log = [line for line in server.requests() if line.endswith("/data.pak")]
        requests = max(requests, len(log))
        size = max(size, sum(int(line.split()[1]) for line in log))
    return Row(f"one small file of {FILES:,}, from a cold start (worst of 10)",
               f"{requests} requests, {size / 1024:.0f} KiB", target="at most 4, and 256 KiB",
               met=0 < requests <= 4 and size <= 256 * 1024)


def neighbours(site: Path) -> Iterator[Row]:
    paths = [path_of(FILES // 2 + i) for i in range(NEIGHBOURS)]
    shuffled = random.Random(1).sample(paths, len(paths))
    with nginx(site) as server, delayed(server.url) as url, scratch() as folder:
        loose = timed(["curl", "-fsS", "--fail-early", *(f"{url}/{path}" for path in paths)]).wall
        for order, listed in ("in order", paths), ("shuffled", shuffled):
            (folder / "list").write_text("\n".join(listed), "utf-8")
            packed = figures("remote", f"{url}/data.pak", folder / "list")
            assert packed["bytes"] == NEIGHBOURS * FILE_SIZE
            yield speedup(f"{NEIGHBOURS:,} neighbours at 20 ms a request, {order}",
                          packed["seconds"], "`curl`, loose", loose, 10)


def rows() -> Iterator[Row]:
    os.environ["no_proxy"] = ",".join(filter(None, [os.environ.get("no_proxy"), "127.0.0.1"]))
    site = made("remote", make_site)
    yield cold_read(site)
    yield from neighbours(site)
