//! A small corpus whose answers are plain to see.

use std::ops::Range;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{self, write};

/// Passing tests 0 to 5 are CC.
pub const CC: Range<usize> = 0..6;
const PASSING: usize = 40;
const LINES: usize = 12;

/// The failing test runs every line, and only it and the CC tests run the line at index `fault`.
pub fn run(fault: usize) -> String {
    let header = json!({
        "format": "faultline-spectrum", "version": 1, "files": ["shop/Cart.java"],
        "methods": [{"file": 0, "class": "shop.Cart", "name": "total"}],
        "lines": {"method": vec![0; LINES], "number": (1..=LINES).collect::<Vec<_>>()}
    });
    let test = |name: String, outcome: &str, lines: Vec<usize>| json!({"class": "shop.CartTest", "name": name, "outcome": outcome, "lines": lines});
    let mut rows = vec![
        header,
        test("broken".into(), "failed", (0..LINES).collect()),
    ];
    for index in 0..PASSING {
        let runs = |&line: &usize| match CC.contains(&index) {
            true => line == fault || line != index,
            false => line != fault && (index * (line + 3) + line) % 17 < 5,
        };
        rows.push(test(
            format!("case{index}"),
            "passed",
            (0..LINES).filter(runs).collect(),
        ));
    }
    rows.iter().map(|row| format!("{row}\n")).collect()
}

pub struct Corpus(tempfile::TempDir);

impl Corpus {
    /// `bugs/` with two bugs in each of two projects, and `new.spectrum.jsonl` with its fault in line 8.
    pub fn new() -> Self {
        let corpus = Self(tempfile::tempdir().unwrap());
        for (fault, project) in ["a", "a", "b", "b"].into_iter().enumerate() {
            let put = |name: &str, content: &[u8]| {
                write(
                    corpus.path(),
                    &format!("bugs/{project}-{fault}/{name}"),
                    content,
                )
            };
            let truth = json!({"project": project, "faulty": [{"file": "shop/Cart.java", "line": fault + 1}]});
            put("truth.json", truth.to_string().as_bytes());
            put(
                "run.spectrum.jsonl.zst",
                &zstd::encode_all(run(fault).as_bytes(), 1).unwrap(),
            );
            put(
                "source/shop/CartTest.java",
                b"class CartTest { void case0() { cart.total(); } }",
            );
        }
        write(corpus.path(), "new.spectrum.jsonl", run(7));
        corpus
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// `arguments` are parted by spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = support::faultline(self.path());
        command
            .args(arguments.split(' '))
            .env("RAYON_NUM_THREADS", "1");
        command
    }

    #[track_caller]
    pub fn stdout(&self, arguments: &str) -> String {
        support::stdout_with(0, &mut self.command(arguments))
    }

    #[track_caller]
    pub fn assert_refuses(&self, arguments: &str, because: &str) {
        let refusal = support::refusal(&mut self.command(arguments));
        assert!(refusal.contains(because), "{refusal}");
    }

    /// Of the new run.
    #[track_caller]
    pub fn report(&self, options: &str) -> Value {
        serde_json::from_str(&self.stdout(&format!(
            "analyze new.spectrum.jsonl --format json {options}"
        )))
        .unwrap()
    }

    /// The passing tests of the new run that are flagged, by index.
    #[track_caller]
    pub fn flagged(&self, options: &str) -> Vec<usize> {
        let report = self.report(options);
        (0..PASSING)
            .filter(|index| report["tests"][index + 1]["cc"] == true)
            .collect()
    }

    #[track_caller]
    pub fn assert_finds_the_cc_tests(&self, options: &str) {
        assert_eq!(self.flagged(options), CC.collect::<Vec<_>>(), "{options}");
    }
}
