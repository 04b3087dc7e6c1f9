"""Turns a library's sources and test sources on Maven Central into a Maven and Gradle project."""

import shutil
import subprocess
import zipfile
from dataclasses import dataclass
from pathlib import Path
from string import Template

TEMPLATES = Path(__file__).parent / "templates"
JUNIT_4 = ("junit:junit:4.13.2",)
JUNIT_5 = ("org.junit.jupiter:junit-jupiter:5.11.4", "org.junit.platform:junit-platform-launcher:1.11.4")


@dataclass(frozen=True)
class Bug:
    """One edit that fails some tests."""

    file: str
    right: str
    wrong: str


@dataclass(frozen=True)
class Subject:
    name: str
    artifact: str
    test_dependencies: tuple[str, ...]
    dependencies: tuple[str, ...] = ()
    bug: Bug | None = None
    # Ant patterns of test classes, without the ending.
    includes: tuple[str, ...] = ("**/*Test",)
    excludes: tuple[str, ...] = ()
    jvm_options: tuple[str, ...] = ()


def download(artifact: str, work: Path) -> Path:
    """`group:name:version:jar:classifier`, by way of Maven so that the user's mirrors apply."""
    _, name, version, kind, *classifier = artifact.split(":")
    jar = work / "jars" / f"{'-'.join([name, version, *classifier])}.{kind}"
    if not jar.exists():
        goal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy"
        command = ["mvn", "-B", "-q", goal, f"-Dartifact={artifact}", f"-DoutputDirectory={jar.parent}"]
        subprocess.run(command, cwd=work, check=True)
    return jar


def unpack(jar: Path, source_set: Path) -> None:
    with zipfile.ZipFile(jar) as archive:
        for entry in archive.namelist():
            if not entry.startswith("META-INF/") or entry.startswith("META-INF/services/"):
                archive.extract(entry, source_set / ("java" if entry.endswith(".java") else "resources"))


def write_build_files(subject: Subject, project: Path) -> None:
    scoped = [(artifact, "compile", "implementation") for artifact in subject.dependencies]
    scoped += [(artifact, "test", "testImplementation") for artifact in subject.test_dependencies]
    dependency = "<groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version><scope>{}</scope>"
    excludes = ("**/*$*", *subject.excludes)
    values = {
        "name": subject.name,
        "maven_dependencies": "".join(
            f"<dependency>{dependency.format(*artifact.split(':'), scope)}</dependency>"
            for artifact, scope, _ in scoped
        ),
        "maven_includes": "".join(f"<include>{pattern}.java</include>" for pattern in subject.includes),
        "maven_excludes": "".join(f"<exclude>{pattern}.java</exclude>" for pattern in excludes),
        "jvm_options": " ".join(("-Xmx2g", "-Dfile.encoding=UTF-8", *subject.jvm_options)),
        "gradle_dependencies": "; ".join(f"{scope} '{artifact}'" for artifact, _, scope in scoped),
        "gradle_includes": [f"{pattern}.class" for pattern in subject.includes],
        "gradle_excludes": [f"{pattern}.class" for pattern in excludes],
        "gradle_framework": "useJUnitPlatform" if JUNIT_5[0] in subject.test_dependencies else "useJUnit",
    }
    for name in ("pom.xml", "build.gradle", "settings.gradle"):
        (project / name).write_text(Template((TEMPLATES / name).read_text()).substitute(values))
    (project / ".gitignore").write_text("target/\nbuild/\n.gradle/\n")


def git(project: Path, *words: str | Path) -> str:
    identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
    done = subprocess.run(["git", *identity, *words], cwd=project, check=True, capture_output=True)
    return done.stdout.decode(errors="replace")


def commit(project: Path, message: str = "Add the library") -> None:
    for command in (["init"], ["add", "--all"], ["commit", "--allow-empty", "--message", message]):
        git(project, *command)


def prepare(subject: Subject, work: Path, red: bool) -> Path:
    """The project in git, with the bug as an uncommitted edit if `red`. It is kept for later runs."""
    project = work / f"{subject.name}-{'red' if red else 'green'}"
    stamp = project / ".git" / "subject"
    if stamp.exists() and stamp.read_text() == repr(subject):
        return project
    shutil.rmtree(project, ignore_errors=True)
    for classifier, source_set in (("sources", "main"), ("test-sources", "test")):
        unpack(download(f"{subject.artifact}:jar:{classifier}", work), project / "src" / source_set)
    write_build_files(subject, project)
    commit(project)
    if red and subject.bug:
        broken = next(project.glob(f"src/main/java/**/{subject.bug.file}"))
        source = broken.read_bytes()
        broken.write_bytes(source.replace(subject.bug.right.encode(), subject.bug.wrong.encode(), 1))
    stamp.write_text(repr(subject))
    return project
