"""Input files, streamed: plain or compressed, in a folder or in a zip. Nothing is extracted or fetched."""

import bz2
import codecs
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Collection, Generator, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import IO, Any

import numpy as np
import webencodings
from isal import igzip, isal_zlib
from lxml import etree

from umlsim_common.errors import InputError, LimitExceeded

MB = 1 << 20
MAX_LINE = MB
MAX_XML_RECORD = 16 * MB
MAX_EXPANSION = 200
"""The highest compression ratio allowed once a file has expanded past `ALWAYS_ALLOWED` bytes."""
ALWAYS_ALLOWED = 32 * MB

Advance = Callable[[float], None]
"""A progress callback. It gets the number of stored bytes just read; the total is `InputFile.size`."""

_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": igzip.open,
    rb"BZh\d(1AY&SY|\x17rE8P)": bz2.open,
    b"\xfd7zXZ\x00": lzma.open,
}
# zipfile raises RuntimeError for a password or an unknown method.
UNREADABLE: tuple[Any, ...] = (
    OSError,
    EOFError,
    RuntimeError,
    zlib.error,
    isal_zlib.error,
    lzma.LZMAError,
    zipfile.BadZipFile,
)


@dataclass(frozen=True)
class InputFile:
    """A file on disk, or a member of the zip at `path`."""

    path: Path
    member: zipfile.ZipInfo | None = None
    archive: zipfile.ZipFile | None = field(default=None, compare=False)
    """The zip, if it is open already."""

    def __str__(self) -> str:
        return f"{self.member.filename} in {self.path}" if self.member else str(self.path)

    @property
    def name(self) -> str:
        """The base name, less any suffix of compression."""
        name = PurePosixPath(self.member.filename.replace("\\", "/")) if self.member else self.path
        return name.stem if name.suffix.lower() in (".gz", ".bz2", ".xz") else name.name

    @property
    def size(self) -> int:
        return self.member.file_size if self.member else self.path.stat().st_size

    @cached_property
    def head(self) -> bytes:
        """The start of the content, to recognise it by."""
        with closing(self.chunks(size=1 << 16)) as chunks:
            return next(chunks, b"").removeprefix(codecs.BOM_UTF8)

    @property
    def opening(self) -> str:
        """`head`, as text."""
        return str(webencodings.decode(self.head, "utf-8")[0])

    def error(self, line: int, problem: str) -> InputError:
        return InputError(f"{self}, line {line:,}: {problem}")

    def record_too_long(self, line: int) -> LimitExceeded:
        limit = MAX_XML_RECORD // MB
        return LimitExceeded(f"{self}, after line {line:,}: no record ends within the limit of {limit} MB.")

    def chunks(self, advance: Advance | None = None, size: int = MB) -> Generator[bytes, None, None]:
        """The content, decompressed if it is gzip, bzip2 or xz."""
        total = position = 0
        line = 1
        try:
            stored_size = self.member.compress_size if self.member else self.size
            check_expansion(self, stored_size, self.size)
            with ExitStack() as stack:
                stored = self._open(stack)
                opener = decompressor(stored.peek(10))
                content = stack.enter_context(opener(stored)) if opener else stored
                while chunk := content.read(size):
                    total += len(chunk)
                    read = stored.tell()
                    check_expansion(self, min(read, stored_size), total)
                    if advance:
                        advance(read - position)
                        position = read
                    yield chunk
                    if opener or self.member:
                        line += _line_ends(chunk)
        except UNREADABLE as error:
            if isinstance(error, OSError) and error.strerror:
                raise InputError(f"Cannot read {self}: {error.strerror}.") from error
            raise InputError(
                f"{self} is cut short or damaged at or after line {line:,} ({error}). Download it again."
            ) from error

    def _open(self, stack: ExitStack) -> Any:
        if self.member:
            archive = self.archive or stack.enter_context(zipfile.ZipFile(self.path))
            return stack.enter_context(archive.open(self.member))
        return stack.enter_context(self.path.open("rb"))


def decompressor(start: bytes) -> Callable[[IO[bytes]], Any] | None:
    """What opens a stream that starts with these bytes, if it is gzip, bzip2 or xz."""
    return next((opener for magic, opener in _DECOMPRESSORS.items() if re.match(magic, start)), None)


def check_expansion(what: object, stored: int, expanded: int) -> None:
    if expanded > max(ALWAYS_ALLOWED, MAX_EXPANSION * stored):
        raise LimitExceeded(
            f"{what} expands past the limit of {MAX_EXPANSION} times its size. "
            "If it is a valid file, decompress it first."
        )


def _line_ends(data: bytes) -> int:
    """Count newlines, several times faster than `bytes.count`."""
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))


def list_files(path: Path) -> list[InputFile]:
    """The file itself, or every file of a folder or a zip at any depth. Hidden files are passed over."""
    try:
        if path.is_dir():
            found = (p for p in sorted(path.rglob("*")) if p.is_file())
            return [InputFile(p) for p in found if not _hidden(p.relative_to(path).as_posix())]
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is a pipe or a device. Save its content to a file first.")
        with path.open("rb") as stream:
            if stream.read(4) not in (b"PK\x03\x04", b"PK\x05\x06"):
                return [InputFile(path)]
        with zipfile.ZipFile(path) as archive:
            return [InputFile(path, m) for m in archive.infolist() if not (m.is_dir() or _hidden(m.filename))]
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except (zipfile.BadZipFile, NotImplementedError, UnicodeDecodeError) as error:
        raise InputError(f"{path} is a zip that is cut short or damaged. Download it again.") from error


def whole_contents(files: Iterable[InputFile], limit: int) -> Iterator[tuple[InputFile, bytes]]:
    """Each of many small files with its content. A zip's directory is read once, not for each member."""
    with ExitStack() as stack:
        archives: dict[Path, zipfile.ZipFile] = {}
        for file in files:
            if file.member and file.path not in archives:
                archives[file.path] = stack.enter_context(zipfile.ZipFile(file.path))
            content = bytearray()
            for chunk in replace(file, archive=archives.get(file.path)).chunks():
                content += chunk
                if len(content) > limit:
                    raise LimitExceeded(f"{file} is larger than the limit of {limit // MB} MB.")
            yield file, bytes(content)


def _hidden(relative: str) -> bool:
    return any(part.startswith(".") and part != ".." for part in PurePosixPath(relative).parts)


def line_blocks(
    file: InputFile, advance: Advance | None = None, size: int = MB, longest: int = MAX_LINE
) -> Iterator[tuple[int, bytes]]:
    """Yield (first line number, block of complete lines), with line ends normalised to LF."""
    return _whole_lines(file, file.chunks(advance, size), longest)


def _whole_lines(
    file: InputFile, chunks: Iterable[bytes], longest: int, cut_after: bytes = b""
) -> Iterator[tuple[int, bytes]]:
    line = 1
    rest = b""
    for index, chunk in enumerate(chunks):
        data = rest + chunk if index else chunk.removeprefix(codecs.BOM_UTF8)
        held = b""
        if b"\r" in data:
            if data.endswith(b"\r"):  # its LF may open the next chunk
                data = data[:-1]
                held = b"\r"
            data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if cut_after and cut_after in data:
            data = re.sub(b"(?m)^(%b).*" % re.escape(cut_after), rb"\1", data)
        if (before := overlong_line(data, longest)) is not None:
            raise LimitExceeded(
                f"{file}, line {line + before:,}: longer than the limit of {longest // MB} MB."
            )
        end = data.rfind(b"\n") + 1
        rest = data[end:] + held
        if end:
            yield line, data[:end]
            line += _line_ends(data)
    if rest:
        yield line, rest.replace(b"\r", b"\n")


def overlong_line(data: bytes, longest: int) -> int | None:
    """How many lines stand before the first that has more than `longest` bytes, if any has."""
    start = 0
    while len(data) - start > longest:
        end = data.rfind(b"\n", start, start + longest + 1)
        if end < 0:
            return data.count(b"\n", 0, start)
        start = end + 1
    return None


def text_lines(
    file: InputFile, advance: Advance | None = None, cut_after: bytes = b""
) -> Iterator[tuple[int, str]]:
    """Each line of a text file, without its end, and its number. UTF-16 needs its byte-order mark.

    A line that starts with `cut_after` is truncated to that prefix, so it may be of any length.
    """
    line = 1
    try:
        # Bad bytes pass through here, so that their line can be named below.
        texts, _ = webencodings.iter_decode(file.chunks(advance), "utf-8", "surrogateescape")
        chunks = (text.encode(errors="surrogateescape") for text in texts)
        for line, block in _whole_lines(file, chunks, MAX_LINE, cut_after):
            yield from enumerate(block.decode().removesuffix("\n").split("\n"), line)
    except UnicodeDecodeError as error:
        line += error.object.count(b"\n", 0, error.start)
        raise file.error(line, "not UTF-8. Save the file as UTF-8.") from error


def pull_parser(tags: Collection[str]) -> Any:
    """A parser that reports the start of each element with one of the tags.

    No DTD or outside entity is read. libxml2 limits nesting to 256 levels, and the growth of entities.
    """
    return etree.XMLPullParser(
        ["start"],  # reporting ends as well would take a fifth longer
        tag=list(tags),
        resolve_entities="internal",  # type: ignore[arg-type]
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )


@contextmanager
def xml_errors(file: InputFile) -> Iterator[None]:
    try:
        yield
    except etree.XMLSyntaxError as error:
        cause = " ".join(error.msg.split())
        raise file.error(error.lineno or 1, f"the XML is cut short or damaged ({cause}).") from error


def xml_records(
    file: InputFile, tags: Collection[str], advance: Advance | None = None
) -> Iterator[etree._Element]:
    """Each element with one of the tags. It is emptied when the next is asked for."""
    parser = pull_parser(tags)
    pending = 0
    line = 1
    record = None
    with xml_errors(file):
        for chunk in file.chunks(advance, size=1 << 16):
            parser.feed(chunk)
            pending += len(chunk)
            for _, following in parser.read_events():
                pending = 0
                line = following.sourceline
                if record is not None:
                    if record in following.iterancestors():
                        raise file.error(line, "the XML is damaged: a record starts inside another.")
                    yield record
                    record.clear()
                    while record.getprevious() is not None:
                        del record.getparent()[0]
                record = following
            if pending > MAX_XML_RECORD:
                raise file.record_too_long(line)
        parser.close()
        if record is not None:
            yield record
