"""Which files hold documents, in what order they apply, and which reader each needs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from umlsim.io.documents import medline, pubmed, table
from umlsim.io.documents.document import Document
from umlsim.io.source import TableFile
from umlsim_common.errors import InputError, InputWarning
from umlsim_common.files import InputFile, list_files, text_lines
from umlsim_common.progress import warn

BESIDE_THE_DATA = re.compile(r"readme(\..*)?|.*\.md5|.*_stats\.html|~\$.*", re.IGNORECASE)


def find_files(paths: Sequence[Path]) -> list[InputFile]:
    """Each file once, by name with numbers compared as numbers, which is the order of PubMed's updates."""
    found = {}
    for path in paths:
        path = path.absolute()
        for file in [InputFile(path)] if path.suffix.lower() == ".xlsx" else list_files(path):
            if not BESIDE_THE_DATA.fullmatch(file.name):
                found[file.path.resolve(), file.member and file.member.filename] = file
    if not found:
        raise InputError(
            f"There are no files of documents in {', '.join(map(str, paths)) or 'an empty list'}."
        )
    for file in found.values():
        if file.path.exists() and not file.size:
            warn(f"{file} is empty.", InputWarning)
    return sorted(found.values(), key=lambda f: (re.sub(r"\d+", lambda n: n[0].zfill(20), f.name), str(f)))


def is_table(file: InputFile, options: TableFile | None = None) -> bool:
    """Whether to read a file as a table. Passing a table option, such as a separator, forces that."""
    if medline.recognises(file):
        return False
    is_declared = options is not None and options != replace(
        TableFile(options.path), encoding=options.encoding
    )
    return table.recognises(file) or (is_declared and not pubmed.recognises(file))


def read_documents(file: InputFile) -> Iterator[Document]:
    """For any file but a table. Plain text has a document on each line."""
    if pubmed.recognises(file):
        return pubmed.read(file)
    if medline.recognises(file):
        return medline.read(file)
    if "\0" in file.opening or file.head.startswith(b"%PDF"):
        raise InputError(f"{file} is not PubMed XML, a table or UTF-8 text. Save it as one of those.")
    return (Document(0, 0, [line], []) for _, line in text_lines(file) if line.strip())
