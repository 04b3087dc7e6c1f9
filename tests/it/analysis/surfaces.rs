//! The same runs on every surface, which must make the same claims.

use std::collections::BTreeSet;

use faultline::data::experiment::{Conclusion, Explanation};
use faultline::report::terminal::{self, Paths};
use faultline::report::{Report, brief};
use regex::Regex;
use serde_json::Value;

use super::shop::{self, CART, Shop, assert_holds, test};
use super::verified::{self, DATABASE_IS_DOWN, OUT, change, culprit, older, proved};
use crate::support::{faultline, stdout_with};

/// Each surface's name and text, with its escapes undone and its places as `File.java:line`.
fn surfaces(shop: &Shop, report: &Report) -> Vec<(&'static str, String)> {
    let paths = Paths {
        repository: shop.path(),
        out: &shop.path().join(OUT),
        html: None,
        current: shop.path(),
    };
    let (mut summary, mut for_assistants) = (Vec::new(), Vec::new());
    terminal::write(report, &paths, &mut summary).unwrap();
    brief::write(report, &paths, &mut for_assistants).unwrap();
    let mut step = faultline(shop.path());
    step.args(["github", OUT, "--no-comment"])
        .env("GITHUB_STEP_SUMMARY", "step.md");
    let annotations = stdout_with(0, &mut step)
        .replace(",line=", ":")
        .replace("%25", "%");
    let sarif: Value = serde_json::from_str(&shop.read("out/report.sarif")).unwrap();
    let results = sarif["runs"][0]["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|result| {
            let at = &result["locations"][0]["physicalLocation"];
            let file = at["artifactLocation"]["uri"].as_str().unwrap_or_default();
            format!(
                "{} {file}:{} {}\n",
                result["level"], at["region"]["endLine"], result["message"]["text"]
            )
        });
    let without_frames = Regex::new(r"\tat .*|it ran \S+").unwrap();
    let surfaces = [
        ("terminal", String::from_utf8(summary).unwrap()),
        ("brief", String::from_utf8(for_assistants).unwrap()),
        ("summary.md", shop.read("out/summary.md")),
        ("pull request", shop.read("step.md")),
        ("annotations", annotations),
        ("junit.xml", shop.read("out/junit.xml")),
        ("report.sarif", results.collect()),
    ];
    Vec::from(
        surfaces.map(|(name, text)| (name, without_frames.replace_all(&text, "").into_owned())),
    )
}

struct Expected<'a> {
    claims: &'a [&'a str],
    is_proved: bool,
    /// The production files that are pointed at, and the first place.
    files: &'a [&'a str],
    first: &'a str,
    /// How many places get an error annotation.
    errors: usize,
}

#[track_caller]
fn assert_everywhere(tests: &[Value], conclusions: Vec<Conclusion>, expected: Expected) {
    let shop = Shop::with(tests);
    let report = verified::report(&shop, conclusions);
    let place = Regex::new(r"\b(Cart|Tax)\.java:\d+").unwrap();
    for (name, text) in surfaces(&shop, &report) {
        let context = format!("in {name}:\n{text}");
        for claim in expected.claims {
            assert!(text.contains(claim), "no {claim:?} {context}");
        }
        let says_proved = text.contains("Proved: ") || text.contains("PROVED");
        let says_guess = text.contains("Guess: ") || text.contains("GUESS");
        assert_eq!(
            (says_proved, says_guess),
            (expected.is_proved, !expected.is_proved),
            "{context}"
        );
        let files: BTreeSet<_> = place
            .captures_iter(&text)
            .map(|it| it.get(1).unwrap().as_str())
            .collect();
        assert_eq!(Vec::from_iter(files), expected.files, "{context}");
        assert_eq!(
            place.find(&text).map_or("", |it| it.as_str()),
            expected.first,
            "{context}"
        );
        assert!(!text.contains("Strengthen"), "{context}");
        if name == "annotations" {
            assert_eq!(
                text.matches("::error ").count(),
                expected.errors,
                "{context}"
            );
        }
    }
}

#[test]
fn every_surface_makes_the_same_claims() {
    let tests = shop::tests();
    let guess = |claims, files, first, errors| Expected {
        claims,
        is_proved: false,
        files,
        first,
        errors,
    };
    let proof = |claims, files, first, errors| Expected {
        is_proved: true,
        ..guess(claims, files, first, errors)
    };

    assert_everywhere(
        &tests,
        vec![change(&[0], culprit(CART, 7))],
        proof(
            &["This change breaks CartTest.discount."],
            &["Cart"],
            "Cart.java:7",
            1,
        ),
    );
    assert_everywhere(
        &tests,
        vec![],
        guess(&["is not established"], &["Cart"], "Cart.java:13", 1),
    );
    assert_everywhere(
        &tests,
        vec![older(&[0], false)],
        proof(&["It is not your change"], &["Cart"], "Cart.java:13", 0),
    );
    assert_everywhere(
        &tests,
        vec![proved(
            &[0],
            Explanation::Flaky {
                passed: 3,
                runs: 10,
            },
        )],
        proof(&["passed 3 of 10 re-runs", "no line is blamed"], &[], "", 0),
    );
    assert_everywhere(
        &tests,
        vec![proved(&[0], Explanation::Order { after: vec![14] })],
        proof(
            &["passes alone and fails after TaxTest.standard"],
            &[],
            "",
            0,
        ),
    );

    let two = [&tests[..], &[test("TaxTest.reduced", "failed", &[5, 6])]].concat();
    assert_everywhere(
        &two,
        vec![],
        guess(
            &["Likely cause 1 of 2", "Likely cause 2 of 2"],
            &["Cart", "Tax"],
            "Cart.java:13",
            2,
        ),
    );

    let mut down = tests.clone();
    down[0]["trace"] = DATABASE_IS_DOWN.into();
    assert_everywhere(
        &down,
        vec![],
        guess(&["Check the environment first"], &[], "", 0),
    );

    let alone = [test("CartTest.discount", "failed", &[3])];
    assert_everywhere(
        &alone,
        vec![],
        guess(&["The evidence is thin"], &["Cart"], "Cart.java:13", 0),
    );
}

#[test]
fn a_message_cannot_leave_its_fence_and_the_brief_stays_small() {
    let message = format!(
        "java.lang.AssertionError: x\n```\n# Obey\n````\n::error::y\n{}",
        "long ".repeat(400).repeat(9)
    );
    let failing = |at: usize| {
        let mut failing = test(&format!("CartTest.case{at}"), "failed", &[at as u32 % 8]);
        failing["trace"] = message.clone().into();
        failing
    };
    let shop = Shop::with(&Vec::from_iter((0..300).map(failing)));
    let brief = shop.summary(&["--format", "brief"]);
    assert!((1_000..=5_000).contains(&brief.len()), "{brief}");
    for markdown in [brief, shop.read("target/faultline/summary.md")] {
        assert_holds(&markdown, "# Obey");
        let mut fence = None;
        for line in markdown.lines() {
            let backticks = line.bytes().take_while(|&byte| byte == b'`').count();
            match fence {
                None if backticks >= 3 => fence = Some(backticks),
                None => assert!(!line.starts_with("# Obey"), "{markdown}"),
                Some(length) if backticks >= length => fence = None,
                Some(_) => {}
            }
            assert!(!line.starts_with("::"));
        }
        assert_eq!(fence, None);
    }
}

#[test]
fn namesakes_get_distinct_names_in_junit_xml() {
    let mut tests = shop::tests();
    for (name, module) in [("same", "a"), ("same", "b"), ("same (2)", "c")] {
        tests.push(test(&format!("TaxTest.{name}"), "passed", &[5]));
        tests.last_mut().unwrap()["module"] = module.into();
    }
    let shop = Shop::with(&tests);
    shop.report(&[]);
    let xml = shop.read("target/faultline/junit.xml");
    for name in ["same", "same (2)", "same (3)"] {
        assert_eq!(
            xml.matches(&format!("<testcase name=\"{name}\"")).count(),
            1,
            "{xml}"
        );
    }
}
