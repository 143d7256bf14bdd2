"""Where output goes: standard output, or a file that is written atomically."""

import gzip
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from umlsim_common import atomic
from umlsim_common.errors import InputError


@contextmanager
def destination(output: Path | None) -> Iterator[BinaryIO]:
    """Open `output`, or standard output for None. A name that ends in `.gz` is compressed."""
    # It may be redirected to append to a file, which must not be replaced.
    if output is None or output == Path("/dev/stdout"):
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    try:
        with ExitStack() as stack:
            is_special = output.exists() and not output.is_file()  # a pipe or device cannot be replaced
            path = output if is_special else stack.enter_context(atomic.replacing(output.resolve()))
            file: BinaryIO = stack.enter_context(path.open("wb"))
            if output.suffix.lower() == ".gz":
                file = cast(BinaryIO, stack.enter_context(gzip.GzipFile(output.name, "wb", 3, file)))
            yield file
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"Cannot write {output}: {error.strerror or error}.") from error
