//! Checks a recording against the comments in a fixture's sources. `tests/projects/README.md` explains them.

use std::collections::BTreeSet;
use std::path::Path;

use faultline::data::{Spectrum, Test};
use faultline::text::slashed;

/// Fails with every comment that does not hold, and if a test is recorded twice.
#[track_caller]
pub fn check(root: &Path, spectrum: &Spectrum, context: &str) {
    let (mut checked, mut wrong) = (0, Vec::new());
    for entry in walkdir::WalkDir::new(root).sort_by_file_name() {
        let path = entry.unwrap().into_path();
        let source = slashed(path.strip_prefix(root).unwrap());
        let Some((module, _)) = source.split_once("src/") else {
            continue;
        };
        let module = module.trim_end_matches('/');
        let text = std::fs::read_to_string(&path).unwrap_or_default();
        for (number, line) in (1..).zip(text.lines()) {
            let comment = line.rsplit_once("// ").map_or("", |parts| parts.1);
            let place = Place {
                spectrum,
                module,
                source: &source,
                number,
            };
            if let Some(verdict) = place.check(comment) {
                checked += 1;
                wrong.extend(
                    verdict
                        .err()
                        .map(|found| format!("{source}:{number}: {comment}, but: {found}")),
                );
            }
        }
    }
    let mut seen = BTreeSet::new();
    for name in spectrum.tests.iter().map(|test| name(test, "")) {
        if !seen.insert(name.clone()) {
            wrong.push(format!("{name} is recorded twice"));
        }
    }
    assert!(checked > 0);
    assert!(
        wrong.is_empty(),
        "{context}\n{}\n{:#?}",
        wrong.join("\n"),
        spectrum.notices
    );
}

struct Place<'a> {
    spectrum: &'a Spectrum,
    module: &'a str,
    source: &'a str,
    number: u32,
}

impl Place<'_> {
    /// `None` for an ordinary comment. An error says what the recording holds instead.
    fn check(&self, comment: &str) -> Option<Result<(), String>> {
        let (holds, found) = if let Some(names) = comment.strip_prefix("ran by ") {
            let expected = names.split(", ").filter(|name| *name != "none");
            let expected = expected.map(str::to_owned).collect();
            (
                self.runners() == Some(expected),
                format!("{:?}", self.runners()),
            )
        } else if comment == "not in the program" {
            (self.runners().is_none(), "it is".to_owned())
        } else {
            let (outcome, names) = comment.strip_prefix("is ")?.split_once(": ")?;
            let found: Vec<_> = names.split("; ").map(|name| self.outcome(name)).collect();
            (
                found.iter().all(|found| found == outcome),
                format!("{found:?}"),
            )
        };
        Some(if holds { Ok(()) } else { Err(found) })
    }

    /// The tests that ran this line, with their counts. `None` if the line is not in the program.
    fn runners(&self) -> Option<BTreeSet<String>> {
        let Spectrum { program, tests, .. } = self.spectrum;
        let mut files = program.files.iter();
        let file = files.position(|file| file.source.as_deref() == Some(self.source))?;
        let line = program.find(file as u32, self.number)?;
        let runner = |test: &Test| {
            let name = name(test, self.module);
            Some(match test.coverage.count(test.coverage.position(line)?) {
                1 => name,
                count => format!("{name}*{count}"),
            })
        };
        Some(tests.iter().filter_map(runner).collect())
    }

    fn outcome(&self, wanted: &str) -> String {
        let mut tests = self.spectrum.tests.iter();
        match tests.find(|test| name(test, self.module) == wanted) {
            Some(test) => format!("{:?}", test.outcome).to_lowercase(),
            None => format!("no test {wanted}"),
        }
    }
}

/// As a comment in `module` spells it.
fn name(test: &Test, module: &str) -> String {
    let name = match (test.name.split_once('('), test.name.split_once(')')) {
        (Some((method, _)), Some((_, row))) if !method.is_empty() && !method.ends_with(' ') => {
            format!("{method}{row}")
        }
        _ => test.name.clone(),
    };
    match test.module.as_deref() {
        Some(other) if other != module => format!("{other}:{name}"),
        _ => name,
    }
}
