//! The ways in which Maven gets started: by a script, through wrappers and mvnd, and from a module's folder.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use super::project::{Project, assert_says, path_with, printed};
use crate::support::{self, write};

const BLAMED: &str = "src/main/java/shop/Item.java:23";

fn script(folder: &Path, name: &str, body: &str) {
    write(folder, name, format!("#!/bin/sh\n{body}\n"));
    fs::set_permissions(folder.join(name), Permissions::from_mode(0o755)).unwrap();
}

/// What a shell command printed, with faultline and the programs in `bin` on the PATH.
#[track_caller]
fn shell(project: &Project, bin: &Path, status: i32, line: &str) -> String {
    let faultline = project.faultline();
    let mut path = bin.as_os_str().to_owned();
    path.push(":");
    path.push(path_with(Path::new(faultline.get_program()).parent()));
    let mut command = Command::new("sh");
    project.isolate(&mut command);
    printed(status, command.env("PATH", path).args(["-c", line]))
}

/// The example as the module `services/shop`, with no POM in the folder between.
fn with_module() -> Project {
    let project = Project::copy_as("examples/maven", "build/services/shop");
    let root = project.root.ancestors().nth(2).unwrap().to_owned();
    let pom = "<project xmlns='http://maven.apache.org/POM/4.0.0'><modelVersion>4.0.0</modelVersion>\
        <groupId>example</groupId><artifactId>all</artifactId><version>1</version><packaging>pom</packaging>\
        <modules><module>services/shop</module></modules></project>";
    write(&root, "pom.xml", pom);
    Project { root, ..project }
}

#[test]
fn launchers_that_ignore_the_debug_options_are_recorded() {
    let project = Project::copy("examples/maven");
    let bin = project.scratch.path().join("my bin");
    // Takari's wrapper reads MAVEN_CONFIG, and mvnd's client nothing but its arguments.
    script(
        &bin,
        "takari",
        r#"unset MAVEN_DEBUG_OPTS; exec mvn $MAVEN_CONFIG "$@""#,
    );
    script(&bin, "mvnd", r#"unset MAVEN_DEBUG_OPTS; exec mvn "$@""#);
    for launcher in ["takari", "mvnd"] {
        let line = format!("faultline run -- sh -c '{launcher} -B -q test'");
        assert_says(&shell(&project, &bin, 1, &line), BLAMED);
    }
    let docker = "MAVEN_CONFIG=/root/.m2 faultline run -- sh -c 'echo \"[$MAVEN_CONFIG]\"'";
    assert_says(&shell(&project, &bin, 0, docker), "[/root/.m2]");
}

/// Every list needs quotes on Windows, where `;` separates it. Here an odd name does.
#[test]
fn a_list_of_extensions_that_needs_quotes_gets_past_the_shell() {
    let project = Project::copy("examples/maven");
    write(
        &project.root,
        ".mvn/jvm.config",
        "-Dmaven.ext.class.path=a;b.jar",
    );
    let output = project.run(1, &["bash", "-c", "mvn -B test"]);
    assert_says(&output, BLAMED);
    let results = project.read("target/surefire-reports/TEST-shop.CartTest.xml");
    assert!(results.contains("faultline-maven.jar:a;b.jar"), "{results}");
}

#[test]
fn after_init_a_build_is_recorded_from_a_modules_folder() {
    let project = with_module();
    let run = |status, line| shell(&project, &project.temporary(), status, line);
    // As an earlier release left it.
    write(&project.root, ".mvn/faultline-maven.jar", "");
    write(
        &project.root,
        ".mvn/jvm.config",
        "-Dmaven.ext.class.path=.mvn/faultline-maven.jar\n",
    );
    run(0, "faultline init maven");
    assert!(!project.root.join(".mvn/faultline-maven.jar").exists());
    assert_eq!(project.read(".mvn/jvm.config").lines().count(), 1);
    run(0, "faultline init maven --undo");
    assert_eq!(run(0, "find . -name '*faultline*' -o -name .mvn"), "");

    run(0, "cd services/shop && faultline init maven");
    assert!(!project.root.join("services/shop/.mvn").exists());
    assert_says(&run(1, "cd services/shop && mvn -B -q test"), BLAMED);
    assert_says(&run(1, "mvn -B -q test"), BLAMED);
}

#[test]
fn maven_4_is_recorded_without_a_warning() {
    let (project, version) = (with_module(), "4.0.0-rc-5");
    let install = format!(
        "mvn -B -q org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy -DoutputDirectory=. \
         -Dartifact=org.apache.maven:apache-maven:{version}:tar.gz:bin && tar -xzf apache-maven-*.tar.gz"
    );
    support::output_with(
        0,
        Command::new("sh")
            .args(["-c", &install])
            .current_dir(&project.scratch),
    );
    let bin = project
        .scratch
        .path()
        .join(format!("apache-maven-{version}/bin"));
    for line in [
        "faultline run -- sh -c 'mvn -B test'",
        "faultline init maven && cd services/shop && mvn -B test",
    ] {
        let output = shell(&project, &bin, 1, line);
        assert_says(&output, BLAMED);
        assert!(!output.contains("deprecated"), "{output}");
    }
    shell(&project, &bin, 0, "faultline init maven --undo");
    assert!(!project.root.join(".mvn").exists());
}
