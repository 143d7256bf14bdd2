"""Time every feature through every interface: `python benchmarks/run.py [AREA ...]`.

It works in a home of its own, so that loads are timed from nothing and no data of yours is touched.
"""

import argparse
import compileall
import os
import secrets
import shutil
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from harness import ROOT, Bench
from report import write_report
from umlsim_cypher.managed import ManagedServer

AREAS = [
    "loading",
    "peers",
    "interfaces",
    "saved_queries",
    "linking",
    "diagnosis",
    "genes",
    "annotating",
    "mapping",
    "corpora",
    "glosses",
    "embedding",
    "serving",
]
ON_REQUEST = ["full_size", "full_size.memory", "corpora.scale"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("areas", nargs="*", metavar="AREA", help=f"some of {AREAS + ON_REQUEST}")
    parser.add_argument("--scratch", type=Path, default=Path(tempfile.gettempdir()) / "umlsim-benchmarks")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    parser.add_argument("--keep", action="store_true", help="reuse what an earlier run loaded")
    parser.add_argument("--report", type=Path, metavar="FOLDER", help="write the table and chart there")
    options = parser.parse_args()
    home = options.scratch / "home"
    os.environ["UMLSIM_HOME"] = str(home)
    for name in "UMLSIM_URI", "UMLSIM_CORPORA":
        os.environ.pop(name, None)
    if not options.keep:
        ManagedServer().stop()
        shutil.rmtree(home, ignore_errors=True)
    # pip compiles the peers as it installs them. It leaves an editable install to be compiled on import.
    for package in "common", "cypher", "loader", "service":
        compileall.compile_dir(ROOT / package, quiet=1)
    print(f"Seed {options.seed}")
    bench = Bench(options.scratch, options.seed)
    try:
        for area in options.areas or AREAS:
            bench.settle()
            module, _, function = area.partition(".")
            getattr(import_module(module), function or "run")(bench)
    finally:
        ManagedServer().stop()
    if options.report:
        write_report(bench.results, options.report)
    sys.exit(any(result.met is False for result in bench.results))


if __name__ == "__main__":
    main()
