//! What is known to break other recorders.

use super::comments;
use super::project::{Project, assert_says};
use crate::support;

/// More blocks than the 65,536 that have a fixed place.
fn write_wide_program(project: &Project) {
    let forks = project.root.join("forks/src");
    let body = "x = Math.abs(x);\n".repeat(2000);
    let mut calls = String::new();
    for part in 0..34 {
        let source = format!(
            "package forks;\nclass Wide{part} {{\nstatic int run(int x) {{\n{body}\
             return x; // ran by wide*2\n}}\n}}\n"
        );
        support::write(&forks, &format!("main/java/forks/Wide{part}.java"), source);
        calls += &format!("Wide{part}.run(x);\n");
    }
    let test = format!(
        "package forks;\nclass WideTest {{\n@org.junit.jupiter.api.Test void wide() {{\n\
         for (int x = 0; x < 2; x++) {{\n{calls}}}\n}}\n}}\n"
    );
    support::write(&forks, "test/java/forks/WideTest.java", test);
}

#[test]
fn other_agents_loaders_modules_forks_and_crashes() {
    let project = Project::copy("tests/projects/hazards");
    // Each line takes 6 bytes of the 64 KB that a method may have, and its probe would take 7 more.
    let huge = format!(
        "package tools;\nclass Huge {{\n static int neighbour() {{\n return 1; // ran by runsHugeAndGeneratedCode\n }}\n\
         static int method(int x) {{\n{} return x; // not in the program\n }}\n}}\n",
        "x = Math.abs(x);\n".repeat(9000)
    );
    support::write(&project.root, "tools/src/main/java/tools/Huge.java", huge);
    let generated = "package tools;\nclass Parser {\n static int parse() {\n return 1;\n }\n}\n";
    support::write(
        &project.root,
        "tools/target/generated-sources/parser/tools/Parser.java",
        generated,
    );
    write_wide_program(&project);

    let output = project.run(1, &["mvn", "-B", "verify", "-Dmaven.test.failure.ignore"]);
    let spectrum = project.spectrum("target/faultline");
    comments::check(&project.root, &spectrum, &output);
    assert!(
        spectrum
            .program
            .files
            .iter()
            .all(|file| file.path != "tools/Parser.java")
    );
    assert_eq!(spectrum.notices.len(), 3, "{:#?}", spectrum.notices);
    assert_says(&output, "64 KB limit on a method: tools.Huge.method");
    assert_says(&output, "the class loader hides the agent: tools.Plugin");
    assert_says(
        &output,
        "while running crash.CrashTest.halts, which is lost",
    );

    let jacoco = project.read("tools/target/site/jacoco/jacoco.csv");
    let service = jacoco
        .lines()
        .find(|row| row.contains(",Service,"))
        .unwrap();
    assert_ne!(
        service.split(',').nth(4),
        Some("0"),
        "JaCoCo saw nothing run"
    );
    assert!(!output.contains("do not match"), "{output}");
    // `return 1` is two instructions, with or without JaCoCo's probes.
    let mut lines = spectrum.program.lines.iter();
    let is_real = |line: &&faultline::data::Line| {
        spectrum.program.methods[line.method as usize]
            .name
            .as_deref()
            == Some("real")
    };
    assert_eq!(lines.find(is_real).unwrap().size, 2);
}

#[test]
fn kotlin_inline_functions_are_blamed_where_they_are_written() {
    let project = Project::copy("tests/projects/kotlin");
    let output = project.run(1, &["mvn", "-B", "test"]);
    let spectrum = project.spectrum("target/faultline");
    comments::check(&project.root, &spectrum, &output);
    assert_eq!(spectrum.notices, [""; 0]);
    for line in &spectrum.program.lines {
        let source = spectrum.program.files[line.file as usize]
            .source
            .as_deref()
            .unwrap();
        assert!(line.number as usize <= project.read(source).lines().count());
    }
    assert_says(
        &output,
        "Most likely broken src/main/kotlin/money/Money.kt:",
    );
    assert_says(&output, "% 4 | val tax");
}
