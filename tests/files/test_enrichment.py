"""Tables of enriched terms, as enrichment tools and spreadsheets write them."""

import pytest

from umlsim.io.enrichment import read_enriched
from umlsim.io.source import TableFile

IDS = ["GO:0008219", "GO:0006281"]


@pytest.mark.parametrize(
    "content",
    [
        "ID,Count,pvalue\nGO:0008219,4,0.01\nGO:0006281,3,2e-05\n",
        "ID;Count;pvalue\nGO:0008219;4;0,01\nGO:0006281;3;2E-05\nTotal;7;\n",
        "Term\tCount\tPValue\nGO:0008219~cell death\t4\t0.01\nGO:0006281~DNA repair\t3\t2.0E-5\n",
        "Term,Overlap,P-value\ncell death (GO:0008219),4/9,0.01\nDNA repair (GO:0006281),3/8,2e-05\n",
    ],
)
def test_the_way_of_writing_changes_no_term(tmp_path, content):
    (path := tmp_path / "enriched.csv").write_text(content)
    assert read_enriched(TableFile(path), IDS.__contains__) == (IDS, [0.01, 2e-05])
