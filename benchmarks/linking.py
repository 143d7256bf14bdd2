"""`link`: its accuracy, its calibration and its speed, beside Gilda and a scikit-learn trigram search.

The peers get the same terms and the same `under`, and each document's abbreviations already written out.
"""

import pickle
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from harness import command, seconds
from linking_sets import measuring_sets, misspelt_terms
from umlsim.text.definitions import defined_abbreviations
from umlsim.text.under import under_mask

PEERS = "gilda==1.6.1", "scikit-learn==1.9.1"
TARGETS = {
    "NCBI development": 0.87,
    "BC5CDR development, diseases": 0.85,
    "BC5CDR development, chemicals": 0.94,
    "Problem list": 0.80,
}
SURE, SURE_TARGET = 0.9, 0.95
BANDS = [0, 0.25, 0.5, 0.7, 0.9, 1.001]
TIMED, TIMED_FOR_PEERS = 20_000, 500
PER_SECOND, TIMES_TRIGRAMS = 3_000, 10


def written_out(labelled):
    rows = zip(labelled.rows.text, labelled.rows.context, strict=True)
    defined = {context: defined_abbreviations(context) for context in set(labelled.rows.context)}
    return [defined[context].get(text, text) for text, context in rows]


def ask_peers(bench, taxonomy, jobs):
    """Each peer's seconds and answers, for each job's texts and `under`."""
    snapshot = taxonomy._engine.snapshot
    table = pa.concat_tables(snapshot.vocabulary.terms())
    concepts = table["concept"].to_numpy()
    terms = {
        "text": table["text"].to_pylist(),
        "concept": concepts,
        "is_name": np.diff(concepts, prepend=-1) > 0,
    }
    everything = np.ones(len(snapshot.vocabulary), np.bool_)
    asked = {
        name: (list(dict.fromkeys(texts)), under_mask(snapshot, under) if under else everything)
        for name, (texts, under) in jobs.items()
    }
    path = bench.scratch / "linking.pickle"
    path.write_bytes(pickle.dumps((terms, snapshot.vocabulary.ids.to_pylist(), asked)))
    script = Path(__file__).with_name("linking_peers.py")
    subprocess.run([bench.peer_python(*PEERS), "-I", script, path], check=True)
    return pickle.loads(path.read_bytes())


def accuracy_table(sets, links, answers):
    rows = {}
    for labelled in sets:
        ours = links[labelled.name]
        row = {"mentions": len(ours), "first": ours.right.mean(), "by default": labelled.link().right.mean()}
        for peer in "Gilda", "trigrams":
            found = map(answers[peer, labelled.name][1].get, written_out(labelled))
            pairs = zip(found, labelled.rows.accepted, strict=True)
            row[peer] = np.mean([id in accepted if accepted else id is None for id, accepted in pairs])
        if target := TARGETS.get(labelled.name):
            row |= {"target": target, "verdict": "met" if row["first"] >= target else "MISSED"}
        rows[labelled.name] = row
    return pd.DataFrame.from_dict(rows, orient="index")


def confidence_table(links):
    """For each band of confidence, the share of links that are right, and how many there are."""
    frame = (
        pd.concat(links | {"All": pd.concat(links.values())}, names=["set"]).dropna(subset="id").reset_index()
    )
    bands = pd.cut(frame.confidence, BANDS, right=False)
    groups = frame.groupby(["set", bands], sort=False, observed=True).right
    return groups.agg(lambda right: f"{right.mean():.3f} of {len(right)}").unstack().sort_index(axis=1)


def run(bench):
    mesh = bench.mesh_with_supplements
    hp = bench.hp
    sets = measuring_sets(mesh, hp)
    inexact = misspelt_terms(mesh, TIMED, int(bench.rng.integers(10**6))).rows.text.tolist()
    answers = {}
    for taxonomy, timed in (mesh, {"timed": (inexact[:TIMED_FOR_PEERS], None)}), (hp, {}):
        jobs = {one.name: (written_out(one), one.under) for one in sets if one.taxonomy is taxonomy}
        answers |= ask_peers(bench, taxonomy, jobs | timed)

    links = {labelled.name: labelled.link(min_confidence=0) for labelled in sets}
    print(accuracy_table(sets, links, answers).round(3).to_string(na_rep=""))
    print(confidence_table(links).to_string(na_rep=""))
    sure = pd.concat(links.values()).query("confidence >= @SURE").right.mean()
    print(f"Right at a confidence of {SURE} or more: {sure:.3f}", "met" if sure >= SURE_TARGET else "MISSED")

    work = f"link {len(inexact):,} misspelt headings to MeSH with its supplements"
    count = len(inexact)
    ours = seconds(lambda: mesh.link(inexact), runs=3)
    bench.record(work, "Python", ours, count, at_most=count / PER_SECOND)
    for peer, target in ("trigrams", TIMES_TRIGRAMS), ("Gilda", None):
        peer_seconds = answers[peer, "timed"][0] * count / TIMED_FOR_PEERS
        bench.record(work, "Python", ours, count, peer, peer_seconds, times_peer=target)
    listed = bench.scratch / "entries.csv"
    pd.DataFrame({"text": inexact}).to_csv(listed, index=False)
    arguments = "link", listed, "-t", mesh.name, "-o", bench.scratch / "linked.csv"
    bench.record(
        work, "Command", seconds(lambda: command(*arguments), runs=1), count, at_most=count / PER_SECOND
    )
