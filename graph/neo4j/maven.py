"""Java programs from Maven's artifacts, fetched once into the user's cache."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from verbmotif.support.errors import VerbmotifError
from verbmotif.support.files import cache_folder, scratch_folder

_POM = """<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>verbmotif</groupId><artifactId>jars</artifactId><version>1</version>
  <dependencies><dependency>
    <groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version><classifier>{}</classifier>
  </dependency></dependencies>
</project>"""


def java() -> str:
    """The `java` command, which must be of a version that Neo4j 5 runs on."""
    home = os.environ.get("JAVA_HOME")
    command = shutil.which("java", path=str(Path(home, "bin")) if home else None)
    if command is None:
        raise VerbmotifError("Java is missing: install Java 17 or 21, and put it on PATH or set JAVA_HOME")
    said = subprocess.run([command, "-version"], capture_output=True, text=True, check=False).stderr
    version = re.search(r'version "(\d+)', said)
    if version is None or not 17 <= int(version[1]) <= 21:
        found = f"Java {version[1]}" if version else "no working Java"
        raise VerbmotifError(f"{command} is {found}: set JAVA_HOME to Java 17 or 21")
    return command


def jars(artifact: str) -> Path:
    """The folder with `group:name:version[:classifier]` and all that it needs at run time."""
    group, name, version, classifier = [*artifact.split(":"), ""][:4]
    folder = cache_folder() / "jars" / "-".join(filter(None, (name, version, classifier)))
    if folder.is_dir():
        return folder
    # Maven itself, not a lighter resolver, so that the user's mirrors and proxies apply.
    maven = shutil.which("mvn")
    if maven is None:
        raise VerbmotifError(f"Maven is needed once, to fetch {name}: install it so that `mvn` is on PATH")
    with scratch_folder(folder.parent) as work:
        (work / "pom.xml").write_text(_POM.format(group, name, version, classifier))
        goal = ["dependency:copy-dependencies", "-DincludeScope=runtime", "-DoutputDirectory=jars"]
        done = subprocess.run(
            [maven, "-B", "-q", *goal], cwd=work, capture_output=True, text=True, check=False
        )
        if done.returncode:
            cause = next((line for line in done.stdout.splitlines() if "ERROR" in line), done.stderr.strip())
            raise VerbmotifError(f"Maven could not fetch {artifact}: {cause}")
        try:
            (work / "jars").rename(folder)
        except OSError:
            if not folder.is_dir():  # Another process may have fetched it meanwhile.
                raise
    return folder
