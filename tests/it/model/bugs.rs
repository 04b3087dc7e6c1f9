//! Made-up bugs whose fault only a model that has learnt from them can find.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{self, write};

pub const LINES: usize = 10;
const CONVERSION: u16 = 2048;
const INVOKE: u16 = 16;

/// One failing test runs every line. The line at index `fault` is the only conversion, and by the spectrum
/// it is no more suspicious than the others: three of the passing tests run each line.
pub fn run(fault: usize) -> Vec<Value> {
    let ops = (0..LINES).map(|line| if line == fault { CONVERSION } else { INVOKE });
    let header = json!({
        "format": "faultline-spectrum", "version": 1, "files": ["shop/Cart.java"],
        "methods": [{"file": 0, "class": "shop.Cart", "name": "total", "descriptor": "()I"}],
        "lines": {
            "method": vec![0; LINES], "number": (1..=LINES).collect::<Vec<_>>(),
            "ops": ops.collect::<Vec<_>>(), "size": vec![3; LINES]}
    });
    let passing =
        (0..3 * LINES).map(|index| test(&format!("case{index}"), "passed", [index % LINES]));
    let first = [header, test("broken", "failed", 0..LINES)];
    first.into_iter().chain(passing).collect()
}

pub fn test(name: &str, outcome: &str, lines: impl IntoIterator<Item = usize>) -> Value {
    let lines: Vec<usize> = lines.into_iter().collect();
    json!({"class": "shop.CartTest", "name": name, "outcome": outcome, "lines": lines})
}

fn text(rows: &[Value]) -> String {
    rows.iter().map(|row| format!("{row}\n")).collect()
}

/// Edits one line of `Cart.java`.
pub fn diff(number: usize) -> String {
    format!("--- a/shop/Cart.java\n+++ b/shop/Cart.java\n@@ -{number} +{number} @@\n-old\n+new\n")
}

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With `bugs/`: for each project, four bugs.
    pub fn with_corpus(projects: &[&str]) -> Self {
        let folder = Self::empty();
        for (offset, project) in projects.iter().enumerate() {
            for index in 0..4 {
                let fault = (offset + 2 * index) % LINES;
                folder.add_bug(&format!("bugs/{project}-{index}"), project, fault, fault);
            }
        }
        folder
    }

    /// `truth.json` names the line at index `named`.
    pub fn add_bug(&self, entry: &str, project: &str, fault: usize, named: usize) {
        let truth =
            json!({"project": project, "faulty": [{"file": "shop/Cart.java", "line": named + 1}]});
        let packed = zstd::encode_all(text(&run(fault)).as_bytes(), 1).unwrap();
        self.write(&format!("{entry}/truth.json"), truth.to_string());
        self.write(&format!("{entry}/run.spectrum.jsonl.zst"), packed);
        self.write(&format!("{entry}/regression.diff"), diff(named + 1));
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        write(self.path(), path, content);
    }

    pub fn read(&self, path: &str) -> Vec<u8> {
        std::fs::read(self.path().join(path)).unwrap()
    }

    /// `arguments` are parted by spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = support::faultline(self.path());
        command.args(arguments.split_whitespace());
        command
    }

    #[track_caller]
    pub fn stdout(&self, arguments: &str) -> String {
        support::stdout_with(0, &mut self.command(arguments))
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.stdout(&format!("{arguments} --format json"))).unwrap()
    }

    #[track_caller]
    pub fn assert_refuses(&self, arguments: &str, because: &str) {
        let refusal = support::refusal(&mut self.command(arguments));
        assert!(refusal.contains(because), "{refusal}");
    }

    #[track_caller]
    pub fn report(&self, rows: &[Value], options: &str) -> Value {
        self.write("run.spectrum.jsonl", text(rows));
        self.json(&format!("analyze run.spectrum.jsonl {options}"))
    }
}

/// The score of a line in a report.
#[track_caller]
pub fn score(report: &Value, number: usize) -> f64 {
    let mut lines = report["lines"].as_array().unwrap().iter();
    lines.find(|line| line["line"] == number).unwrap()["score"]
        .as_f64()
        .unwrap()
}
