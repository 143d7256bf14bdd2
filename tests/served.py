"""`umlsim serve` in a process of its own."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager

SERVE = [sys.executable, "-m", "umlsim", "serve"]
START_SECONDS = 120


@contextmanager
def serving(log, *options, token=""):
    """Yields the server's address, without a last slash. What it prints goes to the file `log`."""
    environment = os.environ | {"UMLSIM_TOKEN": token}
    with (
        log.open("wb") as file,
        subprocess.Popen(
            [*SERVE, "--port", "0", *options], stdout=file, stderr=file, env=environment
        ) as server,
    ):
        try:
            deadline = time.monotonic() + START_SECONDS
            while not (found := re.search(r"explorer is at (\S+)/ ", log.read_text(encoding="utf-8"))):
                assert server.poll() is None and time.monotonic() < deadline, log.read_text(encoding="utf-8")
                time.sleep(0.1)
            yield found[1]
        finally:
            server.terminate()
