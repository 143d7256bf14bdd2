"""`map`: how many hidden cross-references to MeSH it recovers, and how fast it maps HPO to MeSH."""

import gzip
import re
import subprocess

from harness import SHARED, command, once

ONTOLOGIES = {"doid": "doid-2019.obo.gz", "hp_2023": "hp-2023.obo.gz"}
TARGET_SECONDS = 20


def hide_cross_references(bench, name):
    """Load the ontology without any cross-reference. Returns those that it had to MeSH."""
    text = gzip.decompress((SHARED / "data" / "ontologies" / ONTOLOGIES[name]).read_bytes()).decode()
    hidden = bench.scratch / f"{name}_hidden.obo"
    hidden.write_text(re.sub(r"(?m)^xref:.*\n", "", text), encoding="utf-8")
    if hidden.stem not in set(bench.db.vocabularies()["name"]):
        bench.db.load(hidden, hidden.stem)
    return {
        (re.search(r"id: (\S+)", stanza)[1], code)
        for stanza in text.split("[Term]")[1:]
        if "is_obsolete: true" not in stanza
        for code in re.findall(r"(?m)^xref: (?:MESH|MSH):(\w+)", stanza)
    }


def report(name, found, expected):
    """Cross-references are incomplete, so a mapping is judged only if one of its concepts has one."""
    subjects, objects = map(set, zip(*expected, strict=True))
    found = found.assign(
        is_right=[pair in expected for pair in zip(found["subject_id"], found["object_id"], strict=True)],
        is_judged=found["subject_id"].isin(subjects) | found["object_id"].isin(objects),
    )
    exact = found[found["predicate_id"] == "skos:exactMatch"]
    judged = exact[exact["is_judged"]]
    right = exact["is_right"].sum()
    print(f"{name} to MeSH: {len(expected):,} cross-references hidden, {len(exact):,} exact matches")
    for label, count in ("judged", len(judged)), ("all, if the unjudged are wrong", len(exact)):
        f1 = 2 * right / (count + len(expected))
        print(f"  {label}: P {right / count:.3f}  R {right / len(expected):.3f}  F1 {f1:.3f}")
    print(f"  with the broader matches: R {found['is_right'].sum() / len(expected):.3f}")
    for low, high in (0.5, 0.7), (0.7, 0.9), (0.9, 1):
        some = judged[judged["confidence"].between(low, high, inclusive="left")]
        print(f"  confidence {low} to {high}: {some['is_right'].mean():.0%} of {len(some):,} are right")


def run(bench):
    mesh = bench.mesh_with_supplements
    hp = bench.hp
    for name in ONTOLOGIES:
        expected = {pair for pair in hide_cross_references(bench, name) if mesh.knows(pair[1])}
        report(name, bench.db.map(f"{name}_hidden", mesh.name), expected)

    work = "Map HPO to MeSH with its supplements"
    bench.record(work, "Python", once(lambda: bench.db.map(hp.name, mesh.name)), at_most=TARGET_SECONDS)
    file = bench.scratch / "hp-mesh.sssom.tsv"
    bench.record(
        work, "Command", once(lambda: command("map", hp.name, mesh.name, "-o", file)), at_most=TARGET_SECONDS
    )
    validator = bench.peer_python("sssom==0.4.21").with_name("sssom")
    subprocess.run([validator, "validate", file], check=True)
    print("The sssom package finds the file valid.")
