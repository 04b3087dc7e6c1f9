"""The time that each tool adds to a red `mvn test` before the developer has a ranking."""

import os
from functools import partial

import suites
from builds import IGNORE_FAILURES, MAVEN, maven_test, recorded
from subjects import download
from timing import Command, Settings, measure, side_by_side, table


def rivals(settings: Settings) -> None:
    plain = maven_test(settings, suites.CODEC, red=True)
    project, target = plain.folder, plain.folder / "target"
    cli = download("com.gzoltar:com.gzoltar.cli:1.7.3:jar:jar-with-dependencies", settings.work)
    agent = download("com.gzoltar:com.gzoltar.agent:1.7.3:jar:runtime", settings.work)
    flacoco = download("com.github.spoonlabs:flacoco:1.0.6:jar:jar-with-dependencies", settings.work)
    measure(Command([*MAVEN, "dependency:build-classpath", "-Dmdep.outputFile=target/classpath"], project))
    libraries = (target / "classpath").read_text()

    # GZoltar's quickest way: its agent and listener in Surefire's own run, and then its report.
    data, classes = target / "gzoltar.ser", target / "classes"
    options = (
        f"-javaagent:{agent}=destfile={data},buildlocation={classes},includes=org.apache.commons.codec.*,output=file"
    )
    record = [*MAVEN, "test", "-Pgzoltar", f"-Drival.agent={options}", IGNORE_FAILURES]
    rank = [
        *("java", "-cp", os.pathsep.join([str(classes), libraries, str(cli)]), "com.gzoltar.cli.Main"),
        *("faultLocalizationReport", "--buildLocation", str(classes), "--dataFile", str(data)),
        *("--outputDirectory", "target/gzoltar", "--granularity", "line", "--inclPublicMethods"),
        *("--inclStaticConstructors", "--inclDeprecatedMethods", "--formula", "ochiai", "--formatter", "txt"),
    ]
    # flacoco can only run the tests again, after the build.
    tests = project / "src" / "test" / "java"
    files = (file for pattern in suites.CODEC.excludes for file in tests.glob(f"{pattern}.java"))
    left_out = [".".join(file.relative_to(tests).with_suffix("").parts) for file in files]
    again = [
        *("java", "-jar", str(flacoco), "--projectpath", str(project), "--classpath", libraries),
        *("--testRunnerTimeoutInMs", "1800000", "--format", "CSV", "--output", "target/flacoco.csv"),
        *(f"--ignoredTests={name}" for name in left_out),
    ]
    commands = {
        "plain": plain,
        "faultline": recorded(settings, plain),
        "record": Command(record, project, before=partial(data.unlink, missing_ok=True)),
        "rank": Command(rank, project),
        "flacoco": Command(again, project),
    }
    costs = side_by_side(commands, settings.runs)
    for ranking in (target / "gzoltar/sfl/txt/ochiai.ranking.csv", target / "flacoco.csv"):
        if "Soundex" not in ranking.read_text():
            raise SystemExit(f"{ranking} lacks the broken class")
    base = costs["plain"].seconds
    added = {
        "faultline": (costs["faultline"].seconds - base, costs["faultline"].megabytes),
        "GZoltar 1.7.3": (
            costs["record"].seconds - base + costs["rank"].seconds,
            max(costs["record"].megabytes, costs["rank"].megabytes),
        ),
        "flacoco 1.0.6": (costs["flacoco"].seconds, costs["flacoco"].megabytes),
    }
    rows = [[name, f"{seconds:.1f} s", f"{peak:,.0f} MB"] for name, (seconds, peak) in added.items()]
    table(["Tool", f"Added to codec's {base:.1f} s", "Peak memory"], rows)
