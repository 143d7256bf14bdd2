"""Fill a real disk under a running load, thirty times: `python benchmarks/disk_fills.py`.

It mounts a tmpfs, so it needs Linux and root. It stops at the first fill that harms the data.
After the first fills, the transaction log loses its reserved room, so that its own writes fail too.
"""

import argparse
import secrets
import sys
import tempfile
from pathlib import Path

import pytest

from umlsim_common.progress import QUIET

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from safety import full_disk, scenes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fills", type=int, default=30)
    parser.add_argument("--reserved", type=int, default=10, help="fills before the log loses its room")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    options = parser.parse_args()
    print(f"Seed {options.seed}", flush=True)
    QUIET.set(True)
    with (
        tempfile.TemporaryDirectory() as releases,
        tempfile.TemporaryDirectory() as mount_point,
        pytest.MonkeyPatch.context() as patch,
        full_disk.small_disk(Path(mount_point)) as home,
    ):
        patch.setenv("UMLSIM_HOME", str(home))
        for name in "UMLSIM_URI", "UMLSIM_CORPORA":
            patch.delenv(name, raising=False)
        scenes.for_short_lives(patch)
        fills = full_disk.Fills(home, scenes.write_releases(Path(releases)))
        for number in range(options.fills):
            if number == options.reserved:
                fills.release_reserved_room()
            failure = fills.run(options.seed + number)
            print(f"Fill {number + 1}: whole. {failure or 'The load succeeded.'}", flush=True)


if __name__ == "__main__":
    main()
