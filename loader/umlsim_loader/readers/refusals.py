"""Error messages for files that are commonly mistaken for a release, with what to load instead."""

import re
from collections.abc import Sequence
from pathlib import Path

from umlsim_common.errors import InputError
from umlsim_common.files import InputFile
from umlsim_loader.readers.rrf.package import FULL_DOWNLOAD

_INSTALLER = (
    "belongs to the UMLS installer (.nlm archives), whose tables are not plain RRF. "
    f"Load {FULL_DOWNLOAD}, or the META folder that MetamorphoSys writes."
)
_BY_NAME = {
    r".*\.nlm|MR\w+\.RRF\.a[a-z]": _INSTALLER,
    r"MR\w+\.RRF|x?(sct2|der2)_.*\.txt": (
        "is a table that umlsim does not read. Give the release's whole folder or zip."
    ),
}
TAR = rb"(?s)\A.{257}ustar[\0 ]"
_BY_CONTENT = {
    TAR: "is a tar archive. Unpack it, and give the folder.",
    rb"(?is)\A\s*(<\?xml[^>]*>\s*)?(<!--.{0,999}?-->\s*)?<(!doctype\s+html|html|head|body)\b": (
        "is a web page, not a release: the download was probably refused or its address is wrong. "
        "Download it again."
    ),
    rb"\A\s*\*NEWRECORD|\A[^;\n]{1,200};[A-Z]\d\d\r?\n": (
        "is ASCII MeSH, which NLM has discontinued. Load the XML, such as desc2026.gz."
    ),
    rb"<QualifierRecordSet": "holds MeSH qualifiers. Load the descriptors, such as desc2026.gz.",
    rb"<PubmedArticleSet": "holds PubMed citations, which make a corpus and not a vocabulary.",
    rb"www\.w3\.org/2002/07/owl": (
        "is OWL in a syntax that umlsim does not read. Save it as RDF/XML or Turtle, "
        "as Protégé and `robot convert` can."
    ),
    rb"<ICD10CM\.index": "is an index of ICD-10-CM. Load the tabular list, such as icd10cm-tabular-2026.xml.",
    rb"\A(\xff\xfe|\xfe\xff)": "is UTF-16. Save it as UTF-8.",
}


def refusal(path: Path, files: Sequence[InputFile], formats: Sequence[str]) -> InputError:
    """The error for a path in which no reader recognised anything."""
    for file in files:
        if file.name.lower().endswith(".zip") and file != InputFile(path):
            return InputError(
                f"{file} is a zip inside a folder or another zip. Give the path of that zip itself."
            )
    for pattern, advice in _BY_NAME.items():
        for file in files:
            if re.fullmatch(pattern, file.name, re.IGNORECASE):
                return InputError(f"{file} {advice}")
    for signature, advice in _BY_CONTENT.items():
        # Every file must match: one web page among many files does not explain the failure.
        if files and all(re.search(signature, file.head) for file in files):
            return InputError(f"{files[0]} {advice}")
    if not any(file.head for file in files):
        return InputError(f"{path} is empty.")
    return InputError(f"{path} holds no release in a known format: {', '.join(formats)}.")
