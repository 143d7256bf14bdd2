"""Print a jar list for `jars.py`. Needs Maven; only maintainers run it.

Each argument is `group:artifact:version`, and is listed with its runtime dependencies.
"""

import hashlib
import re
import subprocess
import sys
import tempfile
from pathlib import Path

_POM = """<project><modelVersion>4.0.0</modelVersion>
<groupId>umlsim</groupId><artifactId>jars</artifactId><version>0</version>
<dependencies>{}</dependencies></project>"""
_DEPENDENCY = "<dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version></dependency>"
_RESOLVED = re.compile(r"([\w.-]+:[\w.-]+):jar(:[\w.-]+)?:([\w.-]+):(?:compile|runtime):(.+?\.jar)")


def pin(roots: list[str]) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "pom.xml").write_text(
            _POM.format("".join(_DEPENDENCY.format(*r.split(":")) for r in roots))
        )
        goal = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:list"
        options = ["-DincludeScope=runtime", "-DoutputAbsoluteArtifactFilename", "-DoutputFile=list"]
        subprocess.run(["mvn", "-q", "-C", goal, *options], cwd=folder, check=True, stdout=sys.stderr)
        resolved = _RESOLVED.findall(Path(folder, "list").read_text())
    return sorted(
        f"{artifact}:{version}{classifier} {hashlib.sha256(Path(file).read_bytes()).hexdigest()}"
        for artifact, classifier, version, file in resolved
    )


if __name__ == "__main__":
    print("# Maven coordinates (group:artifact:version[:classifier]) and SHA-256 sums. To regenerate:")
    print("#   python -m umlsim_cypher.managed.pin", *sys.argv[1:])
    print(*pin(sys.argv[1:]), sep="\n")
