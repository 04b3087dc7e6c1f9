//! Nothing that faultline stores or shows holds a secret. The binary and the agent are held to the same cases.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::analysis::shop::{self, SPECTRUM, Shop, assert_holds};
use crate::builds::project::{Project, has_gradle, printed};
use crate::support::{self, write};

/// Every secret in these tests holds one of these, and nothing else does.
const TELLTALES: [&str; 3] = ["made-up", "madeup", "MADEUP"];

const ENVIRONMENT: [(&str, &str); 14] = [
    ("SHOP_API_TOKEN", "made-up-token-0123456789"),
    (
        "ORG_GRADLE_PROJECT_signingKey",
        "first-made-up-line\nsecond-made-up-line\n",
    ),
    ("PGPASSWORD", "made-up p@ss\"word"),
    ("MYSQL_PWD", "made-up7"),
    ("WORD_PASSWORD", "swordfish"),
    ("DATABASE_URL", "postgres://shop:made-up-in-a-url@db/shop"),
    ("EXTRA_OPTS", "-Xss1m -Dstore.password=made-up-option"),
    ("SHORT_TOKEN", "12"),
    ("USE_TOKEN", "true"),
    ("POSTGRES_PASSWORD", "postgres"),
    ("TOKEN_TYPE", "opaque-v2"),
    ("SONAR_PROJECT_KEY", "acme-shop"),
    ("GIT_AUTHOR", "Ada Lovelace"),
    ("TOKENIZER", "byte-pairs"),
];

/// What a test says, and what must be left of it.
fn cases() -> Vec<(String, String)> {
    let token = |prefix: &str, length| format!("{prefix}{}", &"MADEUP".repeat(9)[..length]);
    let whole = [
        "made-up-token-0123456789".to_owned(),
        "second-made-up-line".to_owned(),
        "made-up p@ss\"word".to_owned(),
        "made-up p@ss\\\"word".to_owned(),
        "made-up+p%40ss%22word".to_owned(),
        "bWFkZS11cDc".to_owned(),
        "made-up7".to_owned(),
        "swordfish".to_owned(),
        "made-up-in-a-url".to_owned(),
        "made-up-option".to_owned(),
        token("ghp_", 36),
        token("github_pat_", 50),
        token("glpat-", 20),
        token("AKIA", 16),
        token("xoxb-", 24),
        token("sk_live_", 24),
        [token("eyJ", 12), token("eyJ", 12), token("", 12)].join("."),
    ];
    let mut cases = Vec::from(whole.map(|secret| (format!("é<{secret}>"), "é<***>".to_owned())));
    let bearer = token("Bearer ", 24);
    let key = format!("-----BEGIN {} KEY-----{}-", "PRIVATE", token("\n", 48));
    let parts = [
        ("https://bob:madeup@pw@host/a@b", "https://bob:***@host/a@b"),
        (
            "jdbc:h2:db;PASSWORD=madeup;A=1",
            "jdbc:h2:db;PASSWORD=***;A=1",
        ),
        (&bearer, "Bearer ***"),
        (&key, &format!("{}***-", &key[..27])),
        (
            "expected:<[x]9> but was:<[made-up-token-012345678]9>",
            "expected:<[x]9> but was:<[***>",
        ),
        (
            "got made-up-token-01... and ...-up-token-0123456789",
            "got ***... and ...***",
        ),
    ];
    cases.extend(parts.map(|(said, left)| (said.to_owned(), left.to_owned())));
    let ordinary = "12 true org.postgresql postgres opaque-v2 acme-shop Ada Lovelace byte-pairs \
        com.swordfish.Net swordfishes http://host:8080/a@b ssh://git@host ?token=abc task-0123 wait...";
    cases.push((ordinary.to_owned(), ordinary.to_owned()));
    cases
}

fn message() -> String {
    cases().into_iter().map(|case| case.0 + "\n").collect()
}

#[track_caller]
fn assert_masked(trace: &Value) {
    for (_, left) in cases() {
        assert_holds(trace.as_str().unwrap(), &(left + "\n"));
    }
}

#[track_caller]
fn assert_clean(what: &str, text: &str) {
    for telltale in TELLTALES {
        assert!(!text.contains(telltale), "{what} holds a secret:\n{text}");
    }
}

#[track_caller]
fn assert_files_are_clean(folder: &Path) {
    let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
    let files: Vec<_> = entries.filter(|it| it.file_type().is_file()).collect();
    assert!(!files.is_empty());
    for file in files {
        let bytes = fs::read(file.path()).unwrap();
        assert_clean(
            &file.path().to_string_lossy(),
            &String::from_utf8_lossy(&bytes),
        );
    }
}

fn knowing_secrets(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = support::faultline(folder);
    command.envs(ENVIRONMENT).args(arguments);
    command
}

fn named<'a>(report: &'a Value, name: &str) -> &'a Value {
    let mut tests = report["tests"].as_array().unwrap().iter();
    tests.find(|test| test["name"] == name).expect(name)
}

#[test]
fn a_spectrum_is_masked_in_reports_exports_and_the_job_summary() {
    let mut tests = shop::tests();
    tests[0]["trace"] = format!("java.lang.AssertionError: {}", message()).into();
    for (name, outcome) in [("made-up7", "failed"), ("made-up-option", "passed")] {
        let mut test = shop::test(&format!("CartTest.opens[{name}]"), outcome, &[0]);
        test["id"] = name.into();
        tests.push(test);
    }
    let shop = Shop::with(&tests);
    let run = |arguments: &[&str]| printed(0, &mut knowing_secrets(shop.path(), arguments));
    assert_clean("the summary", &run(&["analyze", SPECTRUM, "--out", "out"]));
    run(&["export", SPECTRUM, "--to", "out/all.spectrum.jsonl"]);
    assert_files_are_clean(&shop.path().join("out"));
    let report = support::analyze(shop.path(), &["out/all.spectrum.jsonl"]);
    assert_masked(&named(&report, "discount")["trace"]);
    assert_eq!(named(&report, "opens[***]")["outcome"], "failed");
    assert_eq!(named(&report, "opens[***] (2)")["outcome"], "passed");

    // This report is written by a step that knows none of the variables.
    assert_holds(shop.summary(&[]), "made-up");
    let published = run(&["github"]);
    assert_holds(&published, "***");
    assert_clean("the job summary", &published);
}

#[test]
fn masked_namesakes_of_two_shards_stay_two_tests() {
    let shop = Shop::red();
    for line in [0, 1] {
        let test = shop::test("CartTest.opens[***]", "passed", &[line]);
        let shard = shop::text(&shop::header(), &[test]);
        write(shop.path(), &format!("shards/{line}.spectrum.jsonl"), shard);
    }
    let report = support::analyze(shop.path(), &["shards"]);
    assert_eq!(report["totals"]["passed"], 2);
}

#[test]
fn imported_xml_is_masked() {
    let shop = Shop::red();
    let results = format!(
        "<testsuite><testcase classname='A' name='a'><failure><![CDATA[{}.]]></failure></testcase>\
         <testcase classname='A' name='b[made-up7]'><error message='no made-up7'/></testcase></testsuite>",
        message()
    );
    write(shop.path(), "in/TEST-A.xml", results);
    write(shop.path(), "in/a.info", "SF:a.c\nDA:1,1\nend_of_record\n");
    let arguments = ["analyze", "in", "--format", "json"];
    let output = printed(0, &mut knowing_secrets(shop.path(), &arguments));
    assert_masked(&named(&serde_json::from_str(&output).unwrap(), "a")["trace"]);
    assert_clean("the report", &output);
    assert_files_are_clean(&shop.path().join("target/faultline"));
}

/// Builds the fixture, with `option` before each property, and checks what the run leaves.
fn build(command: &[&str], option: &str) -> Project {
    let out = "target/faultline";
    let project = Project::copy_as("tests/projects/secrets", "vault");
    write(&project.root, "cases.txt", message());
    let properties = [
        "api.token=made-up-property",
        "deployToken=made-up-renamed",
        "cases=cases.txt",
    ];
    let mut run = project.faultline();
    run.envs(ENVIRONMENT).args(["run", "--"]).args(command);
    let output = printed(1, run.args(properties.map(|it| format!("{option}{it}"))));
    assert_clean(
        "the summary",
        output
            .split_once("faultline: 4 of 6")
            .expect(&output)
            .1
            .split("Full report")
            .next()
            .unwrap(),
    );
    assert_files_are_clean(&project.root.join(out));

    let report = project.report(out);
    assert_masked(&named(&report, "quotesEachCase")["trace"]);
    assert_eq!(
        named(&report, "quotesWhatOnlyItsJvmKnows")["message"],
        "IllegalStateException: refused *** *** *** ***"
    );
    let outcomes = ["opens[***]", "opens[*** (2)]", "aHugeMessageIsNotCopied"];
    let outcomes = outcomes.map(|name| &named(&report, name)["outcome"]);
    assert_eq!(json!(outcomes), json!(["passed", "failed", "passed"]));
    assert_eq!(report["notices"], json!([]));
    project
}

#[test]
fn a_maven_build_leaves_no_secret() {
    build(&["mvn", "-B", "test"], "-D");
}

#[test]
fn a_gradle_build_leaves_no_secret_for_the_build_cache() {
    if has_gradle() {
        let project = build(&["gradle", "--no-daemon", "test"], "-P");
        assert_files_are_clean(&project.root.join("build/faultline-jvms"));
    }
}
