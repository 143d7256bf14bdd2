"""MEDLINE text, which PubMed exports as "PubMed format"."""

import re
from collections import defaultdict
from collections.abc import Iterator

from umlsim.io.documents.document import PMID, YEAR, Document
from umlsim_common.errors import LimitExceeded
from umlsim_common.files import MAX_XML_RECORD, MB, InputFile, text_lines

_FIELD = re.compile(r"([A-Z][A-Z0-9]{1,3}) *-(?: |$)(.*)")


def recognises(file: InputFile) -> bool:
    return bool(re.match(r"\s*PMID *- ", file.opening))


def read(file: InputFile) -> Iterator[Document]:
    fields: dict[str, list[list[str]]] = defaultdict(list)
    lines: list[str] = []
    size = 0
    for number, line in text_lines(file):
        if (size := size + len(line) + 1) > MAX_XML_RECORD:
            raise LimitExceeded(f"{file}, line {number:,}: a record is over {MAX_XML_RECORD // MB} MB.")
        if not line.strip():
            continue
        # Files joined end to end keep their byte-order marks.
        if field := _FIELD.match(line.lstrip("\ufeff") if fields else line.lstrip()):
            if field[1] == "PMID":
                if not re.fullmatch(PMID, field[2].strip()):
                    raise file.error(number, f"{field[2][:40]!r} is not a PMID.")
                if fields:
                    yield _document(fields)
                fields = defaultdict(list)
                size = 0
            fields[field[1]].append(lines := [field[2].strip()])
        elif line[0].isspace():
            lines.append(line.strip())
        else:
            raise file.error(
                number, "expected a tag such as 'AB  - ', or an indented line that continues one."
            )
    yield _document(fields)


def _document(fields: dict[str, list[list[str]]]) -> Document:
    def values(tag: str) -> list[str]:
        return [" ".join(lines) for lines in fields[tag]]

    year = re.search(YEAR, " ".join(values("DP")))
    headings = [heading.partition("/")[0].strip("* ") for heading in values("MH")]
    substances = [entry.partition(" (")[2].removesuffix(")") or entry for entry in values("RN")]
    texts = [" ".join(values("TI") or values("BTI")), " ".join(values("AB"))]
    return Document(int(values("PMID")[0]), int(year[1]) if year else 0, texts, headings + substances)
