"""How often the right disease ranks first for 365 published patients, beside hpo3 and Phrank.

A disease that ties with the right one counts as ahead of it. The peers would take an hour to score every
patient and disease in every setting, so their own term scores are combined here, and the result is checked
against their own set scores.
"""

import json
import pickle
import subprocess
import warnings
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd

import umlsim
from harness import HPO, SHARED, command, seconds

PATIENTS = SHARED / "data" / "patients" / "phenopackets.zip"
PEERS = {"hpo3": "hpo3==1.5.1", "phrank": "phrank==1.6"}
HPO3_METHODS = ["resnik", "lin", "jc", "rel", "ic", "graphic"]
TIMED_PATIENTS = 10
CHECKED_DISEASES = 200
RANKS_KEPT = 50


def ask(bench, peer, *arguments):
    job = bench.scratch / "job.pickle"
    job.write_bytes(pickle.dumps((peer, arguments)))
    script = Path(__file__).with_name("diagnosis_peers.py")
    subprocess.run([bench.peer_python(PEERS[peer]), "-I", script, job], check=True, capture_output=True)
    return pickle.loads(job.read_bytes())


def diagnoses():
    """Each patient's disease and gene."""
    rows = []
    with zipfile.ZipFile(PATIENTS) as archive:
        for name in filter(lambda name: name.endswith(".json"), archive.namelist()):
            packet = json.loads(archive.read(name))
            diagnosis = packet["interpretations"][0]["diagnosis"]
            variant = diagnosis["genomicInterpretations"][0]["variantInterpretation"]["variationDescriptor"]
            rows.append((packet["id"], diagnosis["disease"]["id"], variant["geneContext"]["symbol"]))
    return pd.DataFrame(rows, columns=["patient", "disease", "gene"]).set_index("patient")


def signs_of(hp, collection):
    members = hp.members(collection).dropna(subset="id")
    return members[~members["excluded"]].groupby("set", sort=False)["id"].agg(list)


def show(label, ranks):
    first, in_ten = np.mean(ranks == 1), np.mean(ranks <= 10)
    print(f"{label:60} first: {first:.3f}; in the first ten: {in_ten:.3f}", flush=True)
    return first, in_ten


def own_ranks(hp, collection, answers, column="id", **options):
    ranked = hp.rank_sets("patients", collection, k=RANKS_KEPT, **options)
    ranked["place"] = ranked.groupby("query")["score"].rank(method="max", ascending=False)
    right = ranked[ranked[column] == ranked["query"].map(answers)]
    return right.groupby("query")["place"].min().reindex(answers.index, fill_value=np.inf).to_numpy()


def ranks_in(scores, right):
    """From a row of scores for each patient, and the column of each one's disease."""
    return (scores >= scores[np.arange(len(right)), right][:, None]).sum(axis=1)


def hpo3_ranks(bench, patients, omim, diseases, right):
    """The ranks in each of hpo3's settings, and its time for `TIMED_PATIENTS`."""
    signs = pd.Index(patients.explode().unique())
    members, terms = pd.factorize(omim.explode())
    matrices, checks, elapsed = ask(
        bench, "hpo3", str(HPO), list(signs), list(terms), HPO3_METHODS,
        list(patients[:TIMED_PATIENTS]), list(diseases), list(omim[:CHECKED_DISEASES]),
    )  # fmt: skip
    sizes = omim.map(len).to_numpy()
    starts = np.cumsum(sizes) - sizes
    ranks = {}
    for method, matrix in matrices.items():
        by_term = np.frombuffer(matrix, np.float32).reshape(len(signs), len(terms))
        best_in_disease = np.stack([np.maximum.reduceat(row[members], starts) for row in by_term])
        rows = [signs.get_indexer(patient) for patient in patients]
        own = np.stack([best_in_disease[some].sum(axis=0) for some in rows])
        theirs = np.stack([np.add.reduceat(by_term[some].max(axis=0)[members], starts) for some in rows])
        counts = patients.map(len).to_numpy()[:, None]
        combined = {
            "funSimAvg": (own / counts + theirs / sizes) / 2,
            "funSimMax": np.maximum(own / counts, theirs / sizes),
            "BMA": (own + theirs) / (counts + sizes),
        }
        for combine, scores in combined.items():
            np.testing.assert_allclose(scores[0, :CHECKED_DISEASES], checks[method, combine], 1e-4, 1e-5)
            ranks[f"{method}, {combine}"] = ranks_in(scores, right)
    return ranks, elapsed


def phrank_ranks(bench, patients, omim, weighing_sets, right):
    """Phrank sums a weight over the shared ancestors. The weights come from `weighing_sets`."""
    hp = bench.hp
    ancestry = hp._engine.snapshot.ancestry
    ids = pd.Index(bench.ids(hp))
    is_parent = ancestry.steps == 1
    files = {
        bench.scratch / "links.tsv": (ids[ancestry.owners[is_parent]], ids[ancestry.ancestors[is_parent]]),
        bench.scratch / "annotations.tsv": (weighing_sets.explode(), weighing_sets.explode().index),
    }
    for path, columns in files.items():
        path.write_text("".join(f"{a}\t{b}\n" for a, b in zip(*columns, strict=True)))
    weights, check = ask(bench, "phrank", *map(str, files), patients.iloc[0], list(omim[:CHECKED_DISEASES]))

    def closure(sets):
        owners = np.repeat(np.arange(len(sets)), sets.map(len))
        return ancestry.closure(owners, ids.get_indexer(sets.explode())).astype(float)

    scores = (closure(patients).multiply([weights.get(id, 0) for id in ids]) @ closure(omim).T).toarray()
    np.testing.assert_allclose(scores[0, :CHECKED_DISEASES], check, atol=1e-9)
    return ranks_in(scores.round(9), right)


def run(bench):
    warnings.simplefilter("ignore", umlsim.UmlsimWarning)  # the patients have terms of a later release
    hp = bench.hp
    stored = set(hp.registered("sets")["name"])
    for name, path in ("patients", PATIENTS), ("diseases", HPO / "phenotype.hpoa"):
        if name not in stored:
            hp.add_sets(name, path)
    annotations, genes = HPO / "phenotype.hpoa", HPO / "genes_to_phenotype.txt"
    answers = diagnoses()
    patients = signs_of(hp, "patients")
    diseases = signs_of(hp, "diseases")
    omim = diseases[diseases.index.str.startswith("OMIM:")]
    right = omim.index.get_indexer(answers["disease"][patients.index])
    assert len(patients) == len(answers) and (right >= 0).all()

    print(
        f"{len(patients)} patients of {answers['disease'].nunique()} diseases; {len(omim):,} of OMIM ranked"
    )
    first, in_ten = show("umlsim, likelihood", own_ranks(hp, annotations, answers["disease"], prefix="OMIM"))
    show("umlsim, lin, bma", own_ranks(hp, annotations, answers["disease"], prefix="OMIM", combine="bma"))
    settings, hpo3_seconds = hpo3_ranks(bench, patients, omim, diseases, right)
    for cut in 1, 10:
        best = max(settings, key=lambda setting: np.mean(settings[setting] <= cut))
        show(f"hpo3, best of {len(settings)} settings in the first {cut}: {best}", settings[best])
    show("Phrank, weights from genes", phrank_ranks(bench, patients, omim, signs_of(hp, genes), right))
    show("Phrank, weights from diseases", phrank_ranks(bench, patients, omim, omim, right))
    show(f"umlsim, among all {len(diseases):,} diseases", own_ranks(hp, "diseases", answers["disease"]))
    show("umlsim, the right gene", own_ranks(hp, genes, answers["gene"], column="name"))

    work = f"HPO: rank {len(diseases):,} diseases"
    cohort_seconds = seconds(lambda: hp.rank_sets("patients", "diseases"))
    bench.record(f"{work} for a cohort", "Python", cohort_seconds, len(patients), at_most=len(patients) / 500)
    few = patients[:TIMED_PATIENTS]
    few_seconds = seconds(lambda: hp.rank_sets(few, "diseases"))
    bench.record(f"{work} for ten", "Python", few_seconds, len(few), "hpo3", hpo3_seconds, times_peer=10)
    bench.record(f"{work} for one patient", "Python", seconds(lambda: hp.rank_sets(few.iloc[0], "diseases")))
    command_seconds = seconds(lambda: command("rank", "diseases", PATIENTS, "-t", "hp"), 1)
    bench.record(f"{work} for a zip of phenopackets", "Command", command_seconds, len(patients))
    assert first >= 0.30 and in_ten >= 0.60, "the likelihood misses its target of .30 and .60"
