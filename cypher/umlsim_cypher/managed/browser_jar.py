"""A copy of Browser's jar with umlsim's files inside. Neo4j serves files from the first such jar only."""

import hashlib
import shutil
import zipfile
from contextlib import suppress

from umlsim_common import atomic
from umlsim_cypher.browser import guide
from umlsim_cypher.managed.jars import Distribution


class BrowserJar:
    def __init__(self, distribution: Distribution) -> None:
        self._distribution = distribution
        self._files = guide.served_files()
        # Never rewritten: running servers read it, and a change would void Java's class archive.
        digest = hashlib.sha256("".join([*self._files.values(), guide.SCRIPT_TAG]).encode()).hexdigest()[:12]
        self.file = distribution.folder / f"browser-{digest}.jar"

    def pack(self) -> None:
        for original in self._distribution.lib.glob("*.neo4j-browser-*.jar"):
            with suppress(OSError), self._distribution.locked():  # a read-only cache costs only the guide
                if not self.file.exists():
                    atomic.remove_drafts(self.file)
                    with atomic.replacing(self.file) as draft:
                        shutil.copyfile(original, draft)
                        with zipfile.ZipFile(draft, "a") as jar:
                            self._add_files(jar)

    def _add_files(self, jar: zipfile.ZipFile) -> None:
        page = guide.with_script(jar.read(guide.PAGE_AT).decode())
        # Dropping the old page from the zip's directory avoids recompressing the whole jar.
        jar.filelist.remove(jar.NameToInfo.pop(guide.PAGE_AT))
        for path, text in (self._files | {guide.PAGE_AT: page}).items():
            jar.writestr(path, text)
