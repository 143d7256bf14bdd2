"""The labelled mentions on which linking is fitted and measured."""

import gzip
import re
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from harness import SHARED

MENTIONS = SHARED / "data" / "mentions"
DISEASES = ["CAT-C", "Mental Disorders"]
CHEMICALS = ["CAT-D"]


@dataclass(frozen=True)
class Labelled:
    name: str
    taxonomy: object
    rows: pd.DataFrame
    """`text`, `context`, and `accepted`: a set of ids, empty where no match is right."""
    under: list[str] | None = None

    def bare(self):
        """Without the documents, and against the whole vocabulary. Abbreviations then cannot be known."""
        rows = self.rows[~self.rows.text.str.fullmatch(r"\S*[A-Z]\S*[A-Z]\S*")].assign(context="")
        return replace(self, name=f"{self.name}, alone", rows=rows, under=None)

    def link(self, **options):
        context = self.rows.context if self.rows.context.any() else None
        links = self.taxonomy.link(self.rows.text, context=context, under=self.under, **options)
        answers = zip(links.id, self.rows.accepted, strict=True)
        return links.assign(right=[id in accepted if accepted else pd.isna(id) for id, accepted in answers])


def _rows(texts, accepted, contexts=""):
    return pd.DataFrame({"text": list(texts), "accepted": list(accepted)}).assign(context=contexts)


def _known(taxonomy, rows):
    """Mentions whose one id the release has."""
    ids = [next(iter(accepted)) for accepted in rows.accepted]
    return rows[taxonomy._engine.lexicon.numbers(ids) >= 0].reset_index(drop=True)


def pubtator(mesh, name, file, chemicals=False):
    documents = {}
    mentions = []
    for line in gzip.decompress((MENTIONS / file).read_bytes()).decode().splitlines():
        if passage := re.match(r"(\d+)\|[ta]\|(.*)", line):
            documents[passage[1]] = f"{documents.get(passage[1], '')} {passage[2]}".strip()
        elif len(cells := line.split("\t")) >= 6 and (cells[4] == "Chemical") == chemicals:
            mentions.append((cells[3], {cells[5].strip().removeprefix("MESH:")}, documents[cells[0]]))
    rows = _known(mesh, pd.DataFrame(mentions, columns=["text", "accepted", "context"]))
    return Labelled(name, mesh, rows, CHEMICALS if chemicals else DISEASES)


def headed(mesh, name, path):
    """A table of entries with the names of the MeSH headings that are accepted."""
    table = pd.read_csv(path, sep="\t", keep_default_na=False, skiprows=int(path.read_text().startswith("#")))
    id_of = dict(zip(*(column.to_pylist()[::-1] for column in _names_and_ids(mesh)), strict=True))
    accepted = [
        {id_of[heading] for heading in cell.split(";") if heading} for cell in table.accepted_headings
    ]
    return Labelled(name, mesh, _rows(table.text, accepted, table.get("context", "")))


def _names_and_ids(taxonomy):
    engine = taxonomy._engine
    concepts = engine.snapshot.ancestry.concept
    return engine.vocabulary.names_of(concepts), engine.vocabulary.ids_of(concepts)


def examinations(hp, name, held_out):
    """Clinicians' findings. A third of the observations, by their ids, are held out."""
    table = pd.read_csv(MENTIONS / "physical_exam_train.tsv.gz", sep="\t").dropna(subset=["Term", "Spans"])
    table = table[(table.StringID.map(lambda id: int(id, 16) % 3) == 0) == held_out]
    texts = [
        " ".join(text[int(start) : int(end)] for start, end in re.findall(r"(\d+)-(\d+)", spans))
        for text, spans in zip(table.Text, table.Spans, strict=True)
    ]
    return Labelled(name, hp, _known(hp, _rows(texts, ({id} for id in table.Term))))


def gsc(hp):
    cells = [line.split("\t") for line in (MENTIONS / "GSCplus_dev_gold.tsv").read_text().splitlines()]
    cells = [row for row in cells if len(row) == 4]
    return Labelled(
        "GSC+ mentions (HPO)", hp, _known(hp, _rows((r[2] for r in cells), ({r[3]} for r in cells)))
    )


def misspelt_terms(taxonomy, count, seed, share=1.0):
    """Distinct names of concepts, of which `share` have one slip, with their concepts."""
    rng = np.random.default_rng(seed)
    names, ids = (column.to_pylist() for column in _names_and_ids(taxonomy))
    texts = {}
    for place in rng.permutation(len(names)).tolist():
        name = names[place]
        words = list(re.finditer(r"[a-z]{5,}", name))
        if words and rng.random() < share:
            at = int(rng.integers(*words[rng.integers(len(words))].span()))
            slips = "", name[at] * 2, "aeiou"[rng.integers(5)]
            name = name[:at] + slips[rng.integers(3)] + name[at + 1 :]
        if name != names[place] or share < 1:
            texts[name] = {ids[place]}
        if len(texts) == count:
            break
    return Labelled(f"names of {taxonomy.name}", taxonomy, _rows(texts, texts.values()))


def fitting_sets(mesh, hp):
    ncbi = pubtator(mesh, "NCBI training", "NCBItrainset_corpus.txt.gz")
    diseases = pubtator(mesh, "BC5CDR training, diseases", "CDR_TrainingSet.PubTator.txt.gz")
    chemicals = pubtator(mesh, "BC5CDR training, chemicals", "CDR_TrainingSet.PubTator.txt.gz", True)
    strangers = chemicals.bare().rows.drop_duplicates("text")
    return [
        *(ncbi, diseases, chemicals, diseases.bare(), chemicals.bare()),
        headed(mesh, "invented entries", Path(__file__).parent / "data" / "entries.tsv"),
        examinations(hp, "examinations, training (HPO)", held_out=False),
        Labelled("chemicals against HPO", hp, _rows(strangers.text, [set()] * len(strangers))),
        misspelt_terms(mesh, 400, seed=1, share=0.5),
        misspelt_terms(hp, 400, seed=1, share=0.5),
    ]


def measuring_sets(mesh, hp):
    """None of these is used in fitting."""
    return [
        pubtator(mesh, "NCBI development", "NCBIdevelopset_corpus.txt.gz"),
        pubtator(mesh, "BC5CDR development, diseases", "CDR_DevelopmentSet.PubTator.txt.gz"),
        pubtator(mesh, "BC5CDR development, chemicals", "CDR_DevelopmentSet.PubTator.txt.gz", True),
        headed(mesh, "Problem list", MENTIONS / "problem_list.tsv"),
        examinations(hp, "Examinations, held out (HPO)", held_out=True),
        gsc(hp),
    ]
