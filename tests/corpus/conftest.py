import gzip
import random
from xml.sax.saxutils import escape

import pytest

NAMES = ["Aorta", "Bronchus", "Cornea", "Dermis", "Enamel", "Femur", "Gingiva"]
FILLER = ["pain", "cough", "rash", "fever", "acute", "mild", "left", "the", "of"]


class Library:
    """Invented citations. Concept `n` is named `NAMES[n]`, and has the MeSH code `D00000n`."""

    names = NAMES

    @staticmethod
    def invent(seed, count, first=1):
        """PMID to title, abstract and concepts. The last concept is never a tag, and never mentioned."""
        rng = random.Random(seed)
        vocabulary = FILLER + [name.lower() for name in NAMES[:-1]]

        def text(most):
            return " ".join(rng.choices(vocabulary, k=rng.randint(0, most)))

        return {
            pmid: (text(4), text(9), rng.sample(range(len(NAMES) - 1), rng.randint(0, 2)))
            for pmid in range(first, first + count)
        }

    @staticmethod
    def write(path, citations, deleted=(), year=2000):
        records = [
            f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article><Journal><JournalIssue><PubDate>"
            f"<Year>{year}</Year></PubDate></JournalIssue></Journal><ArticleTitle>{escape(title)}</ArticleTitle>"
            f"<Abstract><AbstractText>{escape(abstract)}</AbstractText></Abstract></Article><MeshHeadingList>"
            + "".join(f'<MeshHeading><DescriptorName UI="D00000{tag}"/></MeshHeading>' for tag in tags)
            + "</MeshHeadingList></MedlineCitation></PubmedArticle>"
            for pmid, (title, abstract, tags) in citations.items()
        ]
        gone = "".join(f"<PMID>{pmid}</PMID>" for pmid in deleted)
        lines = [
            "<PubmedArticleSet>",
            *records,
            f"<DeleteCitation>{gone}</DeleteCitation></PubmedArticleSet>",
        ]
        content = "\n".join(lines).encode()
        path.write_bytes(gzip.compress(content) if path.suffix == ".gz" else content)
        return path

    @staticmethod
    def files(taxonomy, name):
        """Everything that was counted, byte for byte."""
        from umlsim.resources.corpus.store import open_corpus

        return {
            path.name: path.read_bytes()
            for path in open_corpus(taxonomy._engine.snapshot, name).folder.iterdir()
        }


@pytest.fixture(scope="session")
def library():
    return Library


@pytest.fixture(scope="session")
def organs_loaded(db, tmp_path_factory):
    stanzas = [
        f"[Term]\nid: ORG:000000{n}\nname: {name}\nxref: MSH:D00000{n}\nis_a: ORG:0000009\n"
        for n, name in enumerate(NAMES)
    ]
    path = tmp_path_factory.mktemp("organs") / "organs.obo"
    path.write_text("\n".join(["format-version: 1.2\n", *stanzas, "[Term]\nid: ORG:0000009\nname: Organ\n"]))
    return db.load(path, "corpus_organs")


@pytest.fixture
def organs(organs_loaded):
    """A taxonomy that starts each test with no corpus."""
    yield organs_loaded
    for name in organs_loaded.registered("corpus")["name"]:
        organs_loaded.drop("corpus", name, force=True)
