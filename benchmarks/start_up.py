"""`umlsim score A B` beside its floor: the libraries that it cannot do without, and one query.

python benchmarks/start_up.py [TAXONOMY A B]    (by default: hp Seizure Ataxia)
"""

import os
import subprocess
import sys
import time

import umlsim

RUNS = 11
FLOOR = """
import gc, os
gc.disable()
import neo4j, typer  # the driver imports numpy, pandas and pyarrow, and typer converts values with pydantic

def query(uri: str, user: str) -> None:
    driver = neo4j.GraphDatabase.driver(uri, auth=(user, os.environ["NEO4J_PASSWORD"]))
    driver.execute_query("RETURN 1", database_="neo4j")
    gc.freeze()

app = typer.Typer(rich_markup_mode=None, pretty_exceptions_enable=False)
app.command()(query)
app()
"""


def main(taxonomy="hp", a="Seizure", b="Ataxia"):
    graph = umlsim.connect().graph
    user, password = graph.auth
    commands = {
        "Python alone": ["-c", "pass"],
        "floor": ["-c", FLOOR, graph.uri, user],
        "umlsim score": ["-m", "umlsim", "score", a, b, "-t", taxonomy],
    }
    environment = os.environ | {"NEO4J_PASSWORD": password}
    times = {name: [] for name in commands}
    for _ in range(RUNS):
        for name, arguments in commands.items():
            started = time.perf_counter(), sum(os.times()[2:4])
            subprocess.run([sys.executable, *arguments], check=True, capture_output=True, env=environment)
            times[name].append((time.perf_counter() - started[0], sum(os.times()[2:4]) - started[1]))
    for name, runs in times.items():
        wall, cpu = map(min, zip(*runs, strict=True))
        print(f"{name}: {wall:.2f} s, with {cpu:.2f} s of CPU")


if __name__ == "__main__":
    main(*sys.argv[1:])
