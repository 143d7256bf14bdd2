"""The triples of an RDF/XML or Turtle file, streamed through pyoxigraph. Nothing is fetched."""

import io
import re
from collections.abc import Iterator
from typing import Any

from lxml import etree
from pyoxigraph import Quad, RdfFormat, parse

from umlsim_common.files import MAX_XML_RECORD, Advance, InputFile, pull_parser, text_lines, xml_errors

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
BASE = "file:///"
"""For relative IRIs in a file that states no base."""

_XML = re.compile(r"<(?:[\w.-]+:)?RDF\s")
_TURTLE = re.compile(r"(?im)^[ \t]*(?:@?prefix[ \t]+[\w.-]*:[ \t]*<|<\S+>\s+(?:a\s+)?<http://www\.w3\.org/)")


def is_xml(file: InputFile) -> bool:
    return file.opening.lstrip().startswith("<") and bool(_XML.search(file.opening))


def is_turtle(file: InputFile) -> bool:
    return bool(_TURTLE.search(file.opening))


def triples(file: InputFile, advance: Advance) -> Iterator[Quad]:
    return _xml_triples(file, advance) if is_xml(file) else _turtle_triples(file, advance)


def _xml_triples(file: InputFile, advance: Advance) -> Iterator[Quad]:
    for line, document in _xml_batches(file, advance):
        try:
            yield from parse(document, RdfFormat.RDF_XML, base_iri=BASE, lenient=True)
        except SyntaxError as error:
            raise file.error(line, f"the RDF from here on is not valid ({_cause(error)}).") from error


def _xml_batches(file: InputFile, advance: Advance) -> Iterator[tuple[int, bytes]]:
    """The root's children, a few at a time, as documents of their own, each with its first line.

    Going through libxml2 gives the same encodings, limits and messages as for every other XML file.
    """
    parser = pull_parser([f"{{{RDF}}}RDF"])
    root: Any = None
    pending = 0

    def detached(children: list[Any]) -> tuple[int, bytes]:
        document = etree.Element(root.tag, root.attrib, root.nsmap)
        line = children[0].sourceline
        document.extend(children)
        return line, etree.tostring(document, encoding="utf-8")

    with xml_errors(file):
        for chunk in file.chunks(advance, size=1 << 16):
            parser.feed(chunk)
            pending += len(chunk)
            for _, element in parser.read_events():
                root = element if root is None else root
            if root is not None and len(root) > 1:
                yield detached(root[:-1])  # the last may be unfinished
                pending = 0
            if pending > MAX_XML_RECORD:
                raise file.record_too_long(root[0].sourceline if root is not None and len(root) else 1)
        parser.close()
    if root is not None and len(root):
        yield detached(root[:])


class _LineStream(io.RawIOBase):
    """A file's lines as a stream of UTF-8."""

    def __init__(self, lines: Iterator[tuple[int, str]]) -> None:
        self._lines = lines
        self._buffer = bytearray()

    def read(self, size: int = -1) -> bytes:
        for _, line in self._lines if len(self._buffer) < size else ():
            self._buffer += f"{line}\n".encode()
            if len(self._buffer) >= size:
                break
        taken = bytes(self._buffer[:size])
        del self._buffer[:size]
        return taken


def _turtle_triples(file: InputFile, advance: Advance) -> Iterator[Quad]:
    stream: Any = _LineStream(text_lines(file, advance))
    try:
        yield from parse(stream, RdfFormat.TURTLE, base_iri=BASE, lenient=True)
    except SyntaxError as error:
        problem = f"the Turtle is cut short or damaged ({_cause(error)})."
        raise file.error(error.lineno or 1, problem) from error
    except MemoryError as error:  # The parser raises this when one token overflows its buffer.
        raise file.record_too_long(1) from error


def _cause(error: SyntaxError) -> str:
    return " ".join(re.sub(r"^Parser error [^:]*: ", "", error.msg).split())[:200]
