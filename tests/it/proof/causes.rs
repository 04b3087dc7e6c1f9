//! Each kind of cause gets its own answer.

use std::fs;

use super::{AMPLE_BUDGET, BILL, Findings, Inn, RATES, committed};
use crate::builds::project::{Project, assert_says, printed};
use crate::support;

const BILL_TEST: &str = "src/test/java/inn/BillTest.java";

fn harmless_edits(project: &Project) {
    // The import goes with the field, and the new method with its caller: none of these can be undone alone.
    project.edit(
        BILL,
        "import java.util.ArrayList;",
        "import java.util.LinkedList;",
    );
    project.edit(BILL, "new ArrayList<>()", "new LinkedList<>()");
    project.edit(
        BILL,
        "return nights * Rates.NIGHT;\n    }",
        "return times(nights, Rates.NIGHT);\n    }",
    );
    project.edit(BILL, "        return rounded;\n    }\n", "        return rounded;\n    }\n\n    private static int times(int one, int other) {\n        return one * other;\n    }\n");
    // Undoing only the second of these makes the loop endless.
    project.edit(
        BILL,
        "int rounded = 0;\n        while (rounded < amount) {",
        "int rounded = 0;\n        while (rounded > -amount) {",
    );
    project.edit(
        BILL,
        "rounded += 10;\n        }\n        return rounded;",
        "rounded -= 10;\n        }\n        return -rounded;",
    );
}

#[test]
fn the_causes_in_a_change_are_proved_one_by_one() {
    let inn = Inn::new();
    let project = &inn.project;
    harmless_edits(project);
    project.edit(
        BILL,
        "int meals = guests * days;\n        int price = meals * 12;\n        int discount = price / 10;",
        "int meals = days * guests;\n        int price = 12 * meals;\n        int discount = price / 5;",
    );
    project.edit(RATES, "COT = 15", "COT = 51");
    project.edit("src/main/java/inn/Guest.java", "    @lombok.NonNull\n", "");
    project.edit(
        "src/main/resources/inn.properties",
        "checkout=11",
        "checkout=1",
    );
    project.edit("src/test/resources/stays.csv", "3,270", "3,207");
    project.edit(
        BILL_TEST,
        "assertEquals(20, bill.roundUp(11))",
        "assertEquals(10, bill.roundUp(11))",
    );
    project.edit(BILL, "hours * 5", "hours * 8");
    let new_tests = "    @Test\n    void twoHoursLate() {\n        assertEquals(16, bill.lateFee(2));\n    }\n\n\
        \x20   @Test\n    void oneDayIsNoNight() {\n        assertEquals(0, bill.nightsIn(1));\n    }\n\n\
        \x20   @Test\n    void threeDaysAreTwoNights";
    project.edit(
        BILL_TEST,
        "    @Test\n    void threeDaysAreTwoNights",
        new_tests,
    );
    let before = support::git(&project.root, &["diff"]);

    let output = printed(1, &mut inn.command(&AMPLE_BUDGET, &["-Dtest=BillTest"]));
    let findings = inn.findings();
    findings.assert_are(&[
        ("breakfastForThree", "change Bill.java:20"),
        ("twoCots", "change Rates.java:6"),
        ("aGuestHasAName", "change Guest.java:7"),
        ("checkoutIsAtEleven", "change inn.properties:2"),
        ("stays[2]", "change stays.csv:2"),
        ("roundsUp", "change BillTest.java:55"),
        ("anHourLate", "change Bill.java:25"),
        ("threeDaysAreTwoNights", "older"),
        ("oneDayIsNoNight", "older"),
    ]);
    assert_eq!(
        findings.test("breakfastCostsSomething")["cc_kind"],
        "unnoticed"
    );
    assert_eq!(findings.test("breakfastForNobody")["cc_kind"], "unaffected");
    let page = project.read("target/faultline/report.json");
    for said in ["returned 20", "returned 22", "intended", "older bug"] {
        assert!(page.contains(said), "no {said:?} in the report:\n{output}");
    }
    assert_eq!(page.matches("It looks intended").count(), 1);
    assert_eq!(findings.0["totals"]["failed"], 9);
    assert_eq!(support::git(&project.root, &["diff"]), before);
    project.assert_no_run_is_left();

    let gists = |findings: &Findings| -> Vec<_> {
        (findings.all().iter())
            .map(|finding| (findings.names(&finding["tests"]), findings.gist(finding)))
            .collect()
    };
    let patches: Vec<_> = (findings
        .all()
        .iter()
        .filter_map(|finding| finding["patch"].as_str()))
    .map(|name| project.read(&format!("target/faultline/{name}")))
    .collect();
    assert_eq!(
        gists(&Findings(support::analyze(&project.root, &[]))),
        gists(&findings)
    );

    // A second shard has tests that sort before the first's, so every index moves.
    let out = project.scratch.path().join("other shard");
    let other = ["--verify", "off", "--out", out.to_str().unwrap()];
    printed(
        0,
        &mut inn.command(&other, &["-Dtest=DeskTest#speaksFrench"]),
    );
    let merged = support::analyze(&project.root, &[out.to_str().unwrap(), "target/faultline"]);
    assert_eq!(gists(&Findings(merged)), gists(&findings));

    assert_eq!(patches.len(), 7);
    for patch in patches {
        support::write(project.scratch.path(), "undo.patch", patch);
        // Neighbouring patches change each other's context.
        support::git(&project.root, &["apply", "-C1", "../undo.patch"]);
    }
    let undone = printed(
        1,
        &mut inn.command(&["--verify", "off"], &["-Dtest=BillTest"]),
    );
    assert_says(&undone, "3 of 13 tests failed");
    inn.findings().assert_are(&[("twoHoursLate", "unknown?")]);
}

#[test]
fn order_and_chance_are_not_blamed_on_the_change() {
    let inn = Inn::new();
    harmless_edits(&inn.project);
    inn.project.edit(
        "src/main/java/inn/Desk.java",
        "= \"en\";",
        "= \"EN\".toLowerCase();",
    );
    printed(1, &mut inn.command(&AMPLE_BUDGET, &["-Dtest=DeskTest"]));
    let findings = inn.findings();
    findings.assert_are(&[
        ("speaksEnglish", "order speaksFrench"),
        ("isOpen", "order locksUp"),
        ("byChance[1]", "flaky"),
        ("byChance[2]", "flaky"),
        ("byChance[3]", "flaky"),
        ("everyOtherTime", "flaky"),
    ]);
    assert_eq!(
        findings.of("everyOtherTime")["places"],
        serde_json::json!([])
    );
}

#[test]
fn a_test_that_relies_on_earlier_ones_is_run_after_them() {
    let inn = Inn::new();
    inn.project.edit(RATES, "COT = 15", "COT = 0");
    inn.project.edit(RATES, "NIGHT = 90", "NIGHT = 9");
    printed(1, &mut inn.command(&AMPLE_BUDGET, &["-Dtest=StayTest"]));
    inn.findings().assert_are(&[
        ("paysForBoth", "change Rates.java:4 Rates.java:6"),
        ("paysForTheRoom", "change Rates.java:4"),
        ("paysForTheCot", "change Rates.java:6"),
    ]);
}

#[test]
fn a_test_that_was_red_with_another_value_is_not_called_older() {
    let inn = Inn::new();
    inn.project.edit(BILL, "return days;", "return days + 4;");
    let output = printed(
        1,
        &mut inn.command(&AMPLE_BUDGET, &["-Dtest=BillTest#threeDays*"]),
    );
    assert_eq!(inn.findings().of("threeDaysAreTwoNights")["proved"], false);
    assert_says(&output, "fails too, but in another way");
}

#[test]
fn several_tests_that_fail_only_in_the_build_are_not_proved_flaky() {
    let inn = Inn::new();
    let test = |name| format!("@Test void {name}() {{ assertFalse(isUnderSurefire()); }}\n");
    let source = format!(
        "package inn;\nimport static org.junit.jupiter.api.Assertions.*;\nimport org.junit.jupiter.api.Test;\n\
         class ToolTest {{\n{}boolean isUnderSurefire() {{\n\
         return java.util.Arrays.toString(new Error().getStackTrace()).contains(\"surefire\");\n}}\n}}\n",
        ["one", "two", "three"].map(test).concat()
    );
    support::write(&inn.project.root, "src/test/java/inn/ToolTest.java", source);
    printed(1, &mut inn.command(&AMPLE_BUDGET, &["-Dtest=ToolTest"]));
    inn.findings()
        .assert_are(&[("one", "flaky?"), ("two", "flaky?"), ("three", "flaky?")]);
}

#[test]
fn a_lucky_tests_values_keep_no_secret() {
    let inn = Inn::new();
    inn.project.edit(
        "src/main/java/inn/Till.java",
        "user.trim()",
        "user.toUpperCase()",
    );
    printed(1, &mut inn.command(&AMPLE_BUDGET, &["-Dtest=TillTest"]));
    assert_eq!(inn.findings().test("logsIn")["cc_kind"], "unnoticed");
    let stored = fs::read(
        inn.project
            .root
            .join("target/faultline/faultline.recording"),
    )
    .unwrap();
    assert!(
        !String::from_utf8_lossy(&stored)
            .to_lowercase()
            .contains("for-eve")
    );
}

#[test]
fn the_build_tool_compiles_what_we_cannot_and_does_no_more() {
    let inn = Inn::new();
    inn.project
        .edit("pom.xml", "<inn.name>Anchor", "<inn.name>Harbour");
    inn.project
        .edit("pom.xml", "<version>3.17.0", "<version>3.12.0");
    inn.project
        .edit("pom.xml", "<inn.floors>3", "<inn.floors>4");
    printed(1, &mut inn.command(&AMPLE_BUDGET, &["-Dtest=BuildTest"]));
    let all_three = "change pom.xml:11 pom.xml:23 pom.xml:89";
    inn.findings()
        .assert_are(&[("hasTheBuildsSettings", all_three)]);
    let published = fs::read_to_string(inn.home.join("published/inn.properties")).unwrap();
    assert_says(&published, "name=Harbour");
}

#[test]
fn a_patch_brings_back_files_that_were_deleted_renamed_or_added() {
    let project = Project::copy("examples/maven");
    project.edit(
        "src/main/java/shop/Item.java",
        "unitPrice / 10 * quantity",
        "price / 10",
    );
    support::write(&project.root, "src/test/resources/gone.bin", b"\0\x01");
    support::write(
        &project.root,
        "src/test/resources/old name.txt",
        "a\nb\nc\n",
    );
    let test = "package shop;\nimport static org.junit.jupiter.api.Assertions.*;\n\
        class FilesTest {\n@org.junit.jupiter.api.Test\nvoid findsFiles() {\n\
        assertNotNull(getClass().getResource(\"/gone.bin\"));\n\
        assertNotNull(getClass().getResource(\"/old name.txt\"));\n\
        assertNull(getClass().getResource(\"/added.txt\"));\n}\n}\n";
    support::write(&project.root, "src/test/java/shop/FilesTest.java", test);
    let project = committed(project);
    let resources = project.root.join("src/test/resources");
    fs::remove_file(resources.join("gone.bin")).unwrap();
    fs::rename(
        resources.join("old name.txt"),
        resources.join("new name.txt"),
    )
    .unwrap();
    support::write(&resources, "added.txt", "no line break");

    printed(
        1,
        project
            .faultline()
            .arg("run")
            .args(AMPLE_BUDGET)
            .args(["--", "mvn", "-B", "test"]),
    );
    let findings = Findings(project.report("target/faultline"));
    findings.assert_are(&[("findsFiles", "change added.txt:1 gone.bin:1 new name.txt:1")]);
    support::git(&project.root, &["apply", "target/faultline/undo-1.patch"]);
    assert_eq!(support::git(&project.root, &["status", "--short"]), "");
}

#[test]
fn the_experiments_in_a_stored_recording_open_whole() {
    let folder = tempfile::TempDir::new().unwrap();
    let stored = support::checkout("tests/formats/version-1.verified.recording");
    let findings = Findings(support::analyze(folder.path(), &[stored.to_str().unwrap()]));
    findings.assert_are(&[
        ("breakfastForThree", "change Bill.java:20"),
        ("threeDaysAreTwoNights", "older"),
        ("speaksEnglish", "order speaksFrench"),
        ("everyOtherTime", "flaky"),
    ]);
    assert_eq!(
        findings.test("breakfastCostsSomething")["cc_kind"],
        "unnoticed"
    );
    let patch = fs::read_to_string(folder.path().join("target/faultline/undo-1.patch")).unwrap();
    assert_says(&patch, "+ int discount = price / 10;");
}

/// The README's first command.
#[test]
fn the_example_is_proved_from_a_diff_and_the_settings_can_turn_that_off() {
    let project = Project::copy("examples/maven");
    // The repository around it ignores a folder that is too large to copy.
    support::git(project.scratch.path(), &["init", "--quiet"]);
    support::write(project.scratch.path(), ".gitignore", "/other/\n");
    support::write(project.scratch.path(), "other/sparse", "");
    let sparse = fs::File::create(project.scratch.path().join("other/sparse")).unwrap();
    sparse.set_len(9 << 30).unwrap();
    let run = || {
        let mut command = project.faultline();
        command.arg("run").args(AMPLE_BUDGET).args([
            "--diff",
            "change.diff",
            "--",
            "mvn",
            "-q",
            "test",
        ]);
        printed(1, &mut command);
        Findings(project.report("target/faultline"))
    };
    let findings = run();
    findings.assert_are(&[("bulkDiscountOnOddPrice", "change Item.java:23")]);
    assert_eq!(
        findings.test("bulkDiscountOnRoundPrice")["cc_kind"],
        "unaffected"
    );

    support::write(
        &project.root,
        "faultline.toml",
        "verify = 'off'\nverify-budget = 5\n",
    );
    let findings = run();
    assert_eq!(findings.of("bulkDiscountOnOddPrice")["proved"], false);
    assert_eq!(findings.0["verification"], serde_json::Value::Null);

    let refusal = support::refusal(project.faultline().args([
        "run",
        "--verify-budget",
        "soon",
        "--",
        "true",
    ]));
    assert_says(&refusal, "a number of seconds");
}
