"""`phonoscope serve` on a free loopback port, for the scripts beside this one."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def served(*options: str) -> Iterator[tuple[str, int]]:
    """Gives `HOST:PORT` and the server's process id."""
    command = [sys.executable, "-m", "phonoscope.cli", "serve", "--port", "0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().split("/")[2], server.pid
        finally:
            server.terminate()
