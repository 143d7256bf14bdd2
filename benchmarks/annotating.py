"""`annotate` beside FastHPOCR: accuracy on GSC+ and on clinicians' notes, and speed on PubMed abstracts."""

import json
import subprocess

import pandas as pd

from harness import HPO, PUBMED, SHARED, command, once, seconds

MENTIONS = SHARED / "data" / "mentions"
PHENOTYPES = "HP:0000118"
ABSTRACTS = 13_000
PEER = """
import json, pathlib, sys, time
from FastHPOCR.cr.CRIndexKB import CRIndexKB
from FastHPOCR.HPOAnnotator import HPOAnnotator
from FastHPOCR.IndexHPO import IndexHPO

ontology, root, folder, job = sys.argv[1:]
index = pathlib.Path(folder, "hp.index")
if not index.exists():
    # Its indexer, which is not timed, scans all words for each cluster. Grouping them once is the same.
    words = {}
    def cluster_words(self, cluster, cluster_of_word):
        if not words:
            for word, own in cluster_of_word.items():
                words.setdefault(own, []).append(word)
        return list(words.get(cluster, []))
    CRIndexKB.compileClusterList = cluster_words
    IndexHPO(ontology, folder, indexConfig={"rootConcepts": [root]}).index()
start = time.perf_counter()
annotator = HPOAnnotator(str(index))
answers = {"seconds_to_open": time.perf_counter() - start}
for name, texts in json.loads(pathlib.Path(job).read_text()).items():
    start = time.perf_counter()
    found = [[one.getHPOUri() for one in annotator.annotate(text)] for text in texts]
    answers[name] = {"seconds": time.perf_counter() - start, "ids": found}
pathlib.Path(job).write_text(json.dumps(answers))
"""


def gsc_plus():
    """Each abstract, with its concepts."""
    blocks = (MENTIONS / "GSCplus_dev_gold.tsv").read_text(encoding="utf-8").strip().split("\n\n")
    return {
        text: {mention.split("\t")[3] for mention in mentions}
        for _, text, *mentions in (block.split("\n") for block in blocks)
    }


def physical_exams():
    return pd.read_csv(MENTIONS / "physical_exam_train.tsv.gz", sep="\t")


def ask_peer(bench, texts_by_name):
    folder = bench.scratch / "fasthpocr"
    folder.mkdir(exist_ok=True)
    job = folder / "job.json"
    job.write_text(json.dumps(texts_by_name))
    python = bench.peer_python("FastHPOCR==0.1.4", "pronto")
    subprocess.run(
        [python, "-c", PEER, HPO / "hp.obo", PHENOTYPES, folder, job], check=True, capture_output=True
    )
    return json.loads(job.read_text())


def current_ids(hp, ids):
    """The sets were labelled with older releases, some of whose ids have since been merged."""
    ids = sorted(ids)
    return dict(zip(ids, hp.score(ids, ids, "path")["a_id"].fillna(pd.Series(ids)), strict=True))


def scores(found, expected):
    """Micro-averaged, over (document, concept) pairs."""
    right = len(found & expected)
    f1 = 2 * right / (len(found) + len(expected))
    return f"P {right / len(found):.3f}  R {right / len(expected):.3f}  F1 {f1:.3f}"


def report_accuracy(hp, name, labelled, peer_ids):
    current = current_ids(hp, set().union(*labelled.values()))
    expected = {(number, current[id]) for number, ids in enumerate(labelled.values()) for id in ids}
    ours = hp.annotate(dict(enumerate(labelled)), PHENOTYPES)
    theirs = {(number, id) for number, ids in enumerate(peer_ids) for id in ids}
    print(f"{name}, {len(labelled):,} documents")
    print(f"  umlsim     {scores(set(zip(ours['document'], ours['id'], strict=True)), expected)}")
    print(f"  FastHPOCR  {scores(theirs, expected)}")
    distinct = ours.sort_values("confidence").drop_duplicates(["document", "id"], keep="last")
    is_right = pd.Series(
        [pair in expected for pair in zip(distinct["document"], distinct["id"], strict=True)]
    )
    bands = pd.cut(distinct["confidence"].to_numpy(), [0.6, 0.7, 0.8, 0.9, 1], right=False)
    for band, some in is_right.groupby(bands, observed=True):
        print(f"  confidence {band}: {some.mean():.0%} of {len(some):,} are in the labels")


def report_negation(hp, exams):
    found = hp.annotate({text: text for text in exams["Text"]}, PHENOTYPES)
    both = found.merge(exams, left_on=["document", "id"], right_on=["Text", "Term"])
    print(f"  negation   {scores(set(both.index[both['negated']]), set(both.index[both['Negated'] == 'X']))}")


def run(bench):
    hp = bench.hp
    exams = physical_exams()
    labelled = {
        "GSC+ development": gsc_plus(),
        "Physical examinations": exams.groupby("Text")["Term"].agg(lambda ids: set(ids.dropna())).to_dict(),
    }
    table = pd.read_csv(PUBMED / "ohsumed_abstracts.tsv.gz", sep="\t", quoting=3, nrows=ABSTRACTS)
    abstracts = (table["title"] + " " + table["abstract"]).tolist()
    peer = ask_peer(bench, {name: list(texts) for name, texts in labelled.items()} | {"speed": abstracts})
    for name, texts in labelled.items():
        report_accuracy(hp, name, texts, peer[name]["ids"])
    report_negation(hp, exams)

    work = f"HPO: annotate {ABSTRACTS:,} abstracts"
    versus = {"peer": "FastHPOCR", "peer_seconds": peer["speed"]["seconds"], "times_peer": 2}
    bench.record(
        work, "Python", seconds(lambda: hp.annotate(abstracts, PHENOTYPES), runs=3), ABSTRACTS, **versus
    )
    versus["peer_seconds"] += peer["seconds_to_open"]  # a command opens its index too
    file = bench.scratch / "abstracts.txt"
    file.write_text("\n".join(abstracts), encoding="utf-8")
    arguments = "annotate", file, "-t", hp.name, "--under", PHENOTYPES, "-o", bench.scratch / "mentions.csv"
    bench.record(work, "Command", once(lambda: command(*arguments)), ABSTRACTS, **versus)
