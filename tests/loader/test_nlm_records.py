"""A few real records of MeSH and PubMed, which every checkout has."""

from support import DATA
from umlsim.io import documents
from umlsim_loader.readers import read_release
from umlsim_loader.release import ReadOptions


def test_descriptors(tmp_path):
    release = read_release([DATA / "nlm" / "desc2024.xml"], ReadOptions(tmp_path))
    assert (release.version, release.read) == ("2024", {"descriptors": 6})
    assert "Heart Attack" in release.terms.filter(id="D009203").collect()["text"]
    parents = release.relations.filter(start="D017202", rel="CHD").collect()["end"]
    assert sorted(parents) == ["D006331", "D014652"]


def test_citations():
    (file,) = documents.find_files([DATA / "nlm" / "pubmed.xml"])
    first, *others = documents.read_documents(file)
    assert (first.pmid, first.year, first.texts) == (399297, 1979, ["[The pineal body].", ""])
    assert set(first.tags) == {"MSH:D000818", "MSH:D008550", "MSH:D010870"}
    assert [other.pmid for other in others] == [399306, 399307]
