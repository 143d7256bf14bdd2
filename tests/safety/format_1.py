"""What umlsim 0.1.0 stored in `tests/data/format-1`, and the questions that it answered there.

To make those files again, run this file with the code of commit a32da98 on the path.
"""

import json
import os
import signal
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import umlsim

DATA = Path(__file__).resolve().parents[1] / "data"
FOLDER, SIDE = DATA / "format-1", DATA / "golden" / "side"
MEASURES = [
    "path",
    "lin",
    "lin:ic=clinic",
    "res:ic=notes",
    "dice:corpus=notes",
    "lesk:gloss=names",
    "o2vector:matrix=words",
    "embedding:vectors=own",
]
IDS = "MATCH (c:UmlsimConcept) WHERE c.`mini_msh.depth` > 1 RETURN c.id AS id ORDER BY id LIMIT 12"
OWN_LINKS = "MATCH (p:Patient)-[:HAS]->(c:Concept) RETURN p.name AS patient, c.id AS id ORDER BY id"


def add_everything(db, folder, **options):
    """With `replace` and `force`, this replaces each thing in turn."""
    mini, ids = db.taxonomy("mini_msh"), list(db.cypher(IDS)["id"])
    vectors = folder / "own.vec"
    vectors.write_text(f"{len(ids)} 3\n" + "".join(f"{id} 1 {n} {n % 3}\n" for n, id in enumerate(ids)))
    mini.add_ic("clinic", {id: n + 1 for n, id in enumerate(ids)}, **options)
    mini.add_corpus("notes", SIDE / "corpus.txt", **options)
    mini.add_gloss("names", items="TERM", **options)
    mini.add_matrix("words", SIDE / "vector.matrix", SIDE / "vector.index", **options)
    mini.add_vectors("own", vectors, **options)
    mini.nearest_all("lin", k=2, store="kept", replace=True)


def answers(db):
    mini, ids = db.taxonomy("mini_msh"), list(db.cypher(IDS)["id"])
    scores = mini.score(ids[1:], ids[:-1], MEASURES)[MEASURES].astype(float).round(6)
    near = db.graph.rows("embedding_neighbours", taxonomy=mini.name, vectors="own", a=ids[0], k=3)
    return {
        "scores": json.loads(scores.to_json(orient="columns")),
        "run": json.loads(db.export_run("kept").round(6).to_json(orient="values")),
        "vector index": [row["id"] for row in near],
        "links": db.cypher(OWN_LINKS).to_numpy().tolist(),
    }


def die_while_replacing_the_run():
    """Leaves a draft that bears the name of the run in use."""
    from umlsim_cypher.change import Change

    Change._publish = lambda _: os.kill(os.getpid(), signal.SIGKILL)
    umlsim.connect().taxonomy("mini_msh").nearest_all("path", k=1, store="kept", replace=True)


def make(folder):
    home = folder / "home"
    os.environ["UMLSIM_HOME"] = str(home)
    with umlsim.connect() as db:
        db.load(DATA / "golden" / "umls", "mini", sources=["MSH"])
        add_everything(db, folder)
        linked = "MATCH (c:Concept) WHERE c.id IN $ids CREATE (:Patient {name: 'own'})-[:HAS]->(c)"
        db.cypher(linked, ids=list(db.cypher(IDS)["id"][:2]))
        (FOLDER / "answers.json").write_text(json.dumps(answers(db)) + "\n")
    command = [sys.executable, "-m", "umlsim", "db"]
    subprocess.run([*command, "backup", FOLDER / "backup.zip", "--replace"], check=True)
    subprocess.run([sys.executable, __file__, "die"], check=False)
    subprocess.run([*command, "stop"], check=True)

    def without_logs(member):
        member.uname = member.gname = ""
        return None if {"logs", "conf"} & set(Path(member.name).parts) or member.issym() else member

    with tarfile.open(FOLDER / "home.tar.xz", "w:xz") as archive:
        archive.add(home, ".", filter=without_logs)


if __name__ == "__main__":
    if sys.argv[1:] == ["die"]:
        die_while_replacing_the_run()
    with tempfile.TemporaryDirectory() as scratch:
        make(Path(scratch))
