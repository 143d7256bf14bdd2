"""HTTP downloads with resume, retries and checksums. A file gets its name only once it is complete.

Error messages never include a URL's query or password, which may contain an API key.
"""

import hashlib
import re
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path

import requests
import tenacity
import urllib3

from umlsim_common import atomic
from umlsim_common.errors import UmlsimError
from umlsim_common.progress import note, progress

TIMEOUT_SECONDS = 60
PAUSES_SECONDS: tuple[float, ...] = (1, 5, 15)
"""The pause before each retry."""
THROTTLED_PAUSES_SECONDS: tuple[float, ...] = (5, 15, 45, 90)
"""The same after status 429, since a limit on requests takes longer to lift."""
LONGEST_PAUSE_SECONDS = 300
"""Give up if the server's Retry-After is longer than this."""
MAX_TEXT_BYTES = 8 << 20
_BLOCK = 1 << 16
_WEB_PAGE = re.compile(rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|head|body|\?xml|!--)")
_SIGNATURES = {".gz": b"\x1f\x8b", ".zip": b"PK"}


class DownloadError(UmlsimError):
    """A download failed."""


class Absent(DownloadError):
    """The server has no such file, or refuses it."""


class Interrupted(DownloadError):
    """Trying again may help."""

    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class Throttled(Interrupted):
    """The server has had too many requests."""


class Damaged(Interrupted):
    """What arrived does not have the expected checksum."""


@dataclass(frozen=True)
class Checksum:
    algorithm: str
    """As in MD5 or SHA-256."""
    digest: str

    def matches(self, file: Path) -> bool:
        if not file.is_file():
            return False
        hasher = hashlib.new(self.algorithm.replace("-", "").lower(), usedforsecurity=False)
        with file.open("rb") as content:
            return hashlib.file_digest(content, lambda: hasher).hexdigest() == self.digest


def read_text(url: str, query: Mapping[str, str] | None = None) -> str:
    """A short document, such as a listing."""

    def once() -> str:
        with _get(url, query) as response:
            return str(response.raw.read(MAX_TEXT_BYTES, decode_content=True).decode(errors="replace"))

    return _retrying()(once)


def download(
    url: str,
    file: Path,
    *,
    checksum: Checksum | None = None,
    query: Mapping[str, str] | None = None,
    bar: bool = True,
) -> None:
    """Download one file, resuming an earlier attempt. The caller must exclude concurrent downloads of it."""
    partial = _Partial(file)

    def once() -> None:
        partial.extend(url, query, bar)
        if checksum and not checksum.matches(partial.content):
            partial.discard()
            raise Damaged(
                f"{_public(url)} arrived damaged: its {checksum.algorithm} is not the published one."
            )

    def got_further() -> bool:
        return partial.size > furthest

    # Reset the retry count whenever an attempt makes progress.
    furthest = partial.size
    while True:
        try:
            _retrying(give_up=got_further)(once)
            break
        except Interrupted as error:
            if not got_further():
                raise type(error)(f"{error} Run the command again to resume.") from None
            furthest = partial.size
    atomic.sync(partial.content)
    partial.content.replace(file)
    partial.discard()


def _retrying(give_up: Callable[[], bool] = lambda: False) -> tenacity.Retrying:
    def failure(state: tenacity.RetryCallState) -> Interrupted:
        error = state.outcome and state.outcome.exception()
        assert isinstance(error, Interrupted)
        return error

    def pauses(state: tenacity.RetryCallState) -> tuple[float, ...]:
        """The pauses that remain in the retry schedule."""
        planned = THROTTLED_PAUSES_SECONDS if isinstance(failure(state), Throttled) else PAUSES_SECONDS
        return planned[state.attempt_number - 1 :]

    def announce(state: tenacity.RetryCallState) -> None:
        if state.upcoming_sleep >= 5:
            note(f"{failure(state)} Trying again in {state.upcoming_sleep:.0f} s.")

    return tenacity.Retrying(
        retry=tenacity.retry_if_exception_type(Interrupted),
        wait=lambda state: max([failure(state).retry_after, *pauses(state)[:1]]),
        stop=lambda state: not pauses(state) or state.upcoming_sleep > LONGEST_PAUSE_SECONDS or give_up(),
        before_sleep=announce,
        reraise=True,
    )


def _public(url: str) -> str:
    """The URL without its user and password."""
    return re.sub(r"(?<=//)[^/]*@", "", url)


@contextmanager
def _get(
    url: str, query: Mapping[str, str] | None, headers: Mapping[str, str] | None = None
) -> Iterator[requests.Response]:
    shown = _public(url)
    try:
        with requests.get(url, query, headers=headers, stream=True, timeout=TIMEOUT_SECONDS) as response:
            if response.status_code not in (200, 206, 416):
                raise _refusal(shown, response)
            yield response
    # These errors quote the full URL, which may contain an API key, so their text is dropped.
    except requests.exceptions.SSLError:
        raise DownloadError(
            f"{shown} has no certificate that is trusted here. Set REQUESTS_CA_BUNDLE."
        ) from None
    except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
        raise Interrupted(f"The connection to {shown} failed ({type(error).__name__}).") from None


def _refusal(url: str, response: requests.Response) -> DownloadError:
    status = response.status_code
    message = f"{url} answered with HTTP status {status}"
    if status < 500 and status not in (408, 429):
        return Absent(f"{message}.")
    retry_after = 0.0
    with suppress(urllib3.exceptions.InvalidHeader, ValueError):
        retry_after = urllib3.Retry().get_retry_after(response.raw) or 0
    if retry_after:
        message += f", and asks for a pause of {retry_after:,.0f} s"
    return (Throttled if status == 429 else Interrupted)(f"{message}.", retry_after)


class _Partial:
    """A partial download and its ETag or date, since publishers replace files under the same name."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self.content = file.with_name(f".{file.name}.part")
        self.version = file.with_name(f".{file.name}.version")

    @property
    def size(self) -> int:
        return self.content.stat().st_size if self.content.exists() else 0

    def discard(self) -> None:
        self.content.unlink(missing_ok=True)
        self.version.unlink(missing_ok=True)

    def extend(self, url: str, query: Mapping[str, str] | None, bar: bool) -> None:
        headers = {"Accept-Encoding": "identity"}
        version = self.version.read_text(encoding="utf-8") if self.version.exists() else ""
        if version and self.size:
            headers |= {"Range": f"bytes={self.size}-", "If-Range": version}
        with _get(url, query, headers) as response:
            resumed = response.status_code != 200
            continues = response.headers.get("Content-Range", "").startswith(f"bytes {self.size}-")
            if resumed and not (continues and _version(response) in (version, "")):
                self.discard()
                raise Interrupted(f"{_public(url)} could not go on from where it stopped.")
            left = response.raw.length_remaining
            self._check_room(left or 0)
            first = response.raw.read(_BLOCK)
            if not resumed:
                self._check_start(_public(url), first)
                self.discard()
                self.version.write_text(_version(response), encoding="utf-8")
            shown = progress(self.file.name, left) if bar else nullcontext(lambda _: None)
            with self.content.open("ab") as content, shown as advance:
                advance(content.write(first))
                for block in response.raw.stream(_BLOCK):
                    advance(content.write(block))

    def _check_room(self, needed: int) -> None:
        if needed > (free := shutil.disk_usage(self.file.parent).free):
            raise DownloadError(
                f"{self.file.name} needs {needed / 1e6:,.0f} MB, but {self.file.parent} has "
                f"{free / 1e6:,.0f} MB free."
            )

    def _check_start(self, url: str, start: bytes) -> None:
        if _WEB_PAGE.match(start):
            raise Absent(f"{url} sent a web page in place of {self.file.name}.")
        if not start or not start.startswith(_SIGNATURES.get(self.file.suffix, b"")):
            raise Absent(f"{url} sent something other than {self.file.name}.")


def _version(response: requests.Response) -> str:
    tag = response.headers.get("ETag", "")  # a weak one, which starts with W/, cannot resume
    return tag if tag.startswith('"') else response.headers.get("Last-Modified", "")
