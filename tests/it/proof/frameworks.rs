//! The runner repeats a test of any framework as its build launched it.

use super::{AMPLE_BUDGET, Findings, committed};
use crate::builds::matrix::{NEWEST, OLDEST, listed_in, unpack_maven};
use crate::builds::project::{Project, has_gradle, printed};

/// Each module's faults as they are in the fixture, with the right code that the change replaced.
const FAULTS: [(&str, &str, &str); 8] = [
    (
        "core/src/main/java/core/Shared.java",
        "2 * value + 1;",
        "2 * value;",
    ),
    (
        "junit3/src/main/java/app/Stages.java",
        "6 / divisor;",
        "divisor;",
    ),
    (
        "junit4/src/main/java/app/Stages.java",
        "value > 1",
        "value > 5",
    ),
    (
        "junit4/src/main/java/app/Stages.java",
        BROKEN,
        "Math.abs(1);",
    ),
    (
        "jupiter/src/main/java/app/Stages.java",
        "value > 1",
        "value > 5",
    ),
    (
        "jupiter/src/main/java/app/Stages.java",
        BROKEN,
        "Math.abs(1);",
    ),
    (
        "testng/src/main/java/app/Stages.java",
        "value > 1",
        "value > 5",
    ),
    (
        "testng/src/main/java/app/Stages.java",
        BROKEN,
        "Math.abs(1);",
    ),
];
const BROKEN: &str = "throw new IllegalStateException(\"no database\");";

fn proves_each_fault(build: &[&str]) {
    // Surefire 2 cannot start a JVM in a folder with an apostrophe.
    let project = Project::copy_as("tests/projects/frameworks", "my shop");
    FAULTS
        .iter()
        .for_each(|fault| project.edit(fault.0, fault.1, fault.2));
    let project = committed(project);
    FAULTS
        .iter()
        .for_each(|fault| project.edit(fault.0, fault.2, fault.1));
    // The other failing tests of the fixture are about recording, and each would be re-run fifty times.
    let ignored = "ignore-tests = ['app.LinesTest', 'app.ConstructorTest', 'app.OrderedTest', 'app.LanesTest']";
    crate::support::write(&project.root, "faultline.toml", ignored);

    let mut command = project.faultline();
    let output = printed(
        0,
        command
            .args(["run", "--out", "target/out"])
            .args(AMPLE_BUDGET)
            .arg("--")
            .args(build),
    );
    let findings = Findings(project.report("target/out"));
    let mut found = Vec::new();
    for finding in findings.all() {
        let module = finding["places"][0]["file"]
            .as_str()
            .unwrap_or_default()
            .split('/')
            .next()
            .unwrap();
        let mut names = findings.names(&finding["tests"]);
        names.sort();
        found.push(format!(
            "{}: {module} {}",
            names.join(" "),
            findings.gist(finding)
        ));
    }
    found.sort();
    let expected = [
        "(class set-up): junit4 change Stages.java:18",
        "(class set-up): jupiter change Stages.java:17",
        "acrossModules: core change Shared.java:6",
        "adds[2]: jupiter change Stages.java:21",
        "connect: testng change Stages.java:20",
        "rows[1]: junit4 change Stages.java:26",
        "rows[2]: testng change Stages.java:13",
        "testFails testThrows: junit3 change Stages.java:9",
        "testOldStyle: junit4 older",
    ];
    assert_eq!(found, expected, "{build:?}\n{output}");
}

#[test]
fn under_maven() {
    // Packaging puts a module's jar on the next one's class path.
    proves_each_fault(&["mvn", "-B", "package"]);
}

#[test]
fn under_gradle() {
    if has_gradle() {
        proves_each_fault(&["gradle", "test"]);
    }
}

#[test]
#[ignore = "takes minutes"]
fn with_the_oldest_and_newest_libraries() {
    let beside = Project::copy("examples/maven");
    for (maven, versions) in [("3.6.3", OLDEST), ("3.9.16", NEWEST)] {
        let mvn = unpack_maven(&beside, maven);
        let properties: Vec<_> = versions
            .iter()
            .map(|version| format!("-D{version}"))
            .collect();
        let properties = properties.iter().map(String::as_str);
        proves_each_fault(
            &[mvn.to_str().unwrap(), "-B", "test"]
                .into_iter()
                .chain(properties)
                .collect::<Vec<_>>(),
        );
    }
}

#[test]
#[ignore = "takes minutes"]
fn on_other_jvms() {
    for java in listed_in("FAULTLINE_TEST_JAVAS") {
        let jvm = format!("-Djvm={}", java.display());
        proves_each_fault(&["mvn", "-B", "test", &jvm, "-Dtestng.version=7.5.1"]);
    }
}

#[test]
fn on_the_module_path_and_inside_mavens_own_jvm() {
    let project = Project::copy("tests/projects/hazards");
    let project = committed(project);
    project.edit(
        "modular/src/main/java/modular/Named.java",
        ".getName();",
        ".toString();",
    );
    project.edit(
        "unforked/src/main/java/unforked/Inside.java",
        "(\"classworlds",
        "(\"surefire",
    );
    let mut command = project.faultline();
    command.arg("run").args(AMPLE_BUDGET).args([
        "--",
        "mvn",
        "-B",
        "test",
        "-pl",
        "modular,unforked",
    ]);
    command.args([
        "-Dtest=NamedTest#runs*,InsideTest,VintageTest",
        "-Dmaven.test.failure.ignore",
    ]);
    let output = printed(0, &mut command);
    let findings = Findings(project.report("target/faultline"));
    let mut gists: Vec<_> = findings
        .all()
        .iter()
        .map(|finding| findings.gist(finding))
        .collect();
    gists.sort();
    assert_eq!(
        gists,
        ["change Inside.java:5", "change Named.java:5"],
        "{output}"
    );
}
