//! What `coverage json --show-contexts` writes: for each line, the contexts that ran it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use anyhow::{Result, ensure};
use rustc_hash::FxHashMap;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::collect::{Collector, Function, Hits, Listing};
use crate::data::Coverage;
use crate::formats::input::{self, Bytes};
use crate::text;

#[derive(Deserialize)]
struct Document {
    files: BTreeMap<String, File>,
}

#[derive(Deserialize)]
struct File {
    executed_lines: Vec<u32>,
    #[serde(default)]
    missing_lines: Vec<u32>,
    #[serde(default)]
    contexts: Contexts,
    /// Since coverage.py 7.6. The nameless one is the module's top level.
    #[serde(default)]
    functions: BTreeMap<String, Lines>,
}

#[derive(Deserialize)]
struct Lines {
    executed_lines: Vec<u32>,
    #[serde(default)]
    missing_lines: Vec<u32>,
}

/// The lines of each context. The file has it the other way round, which would keep a name for each pair.
#[derive(Default)]
struct Contexts(FxHashMap<String, Vec<u32>>);

impl<'de> Deserialize<'de> for Contexts {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Contexts {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("the contexts of each line")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((line, contexts)) = map.next_entry::<u32, Vec<String>>()? {
            for context in contexts {
                self.0.entry(context).or_default().push(line);
            }
        }
        Ok(self)
    }
}

pub fn read(bytes: Bytes, collector: &mut Collector) -> Result<()> {
    let document: Document = serde_json::from_reader(input::json_text(bytes))?;
    let mut tests: BTreeMap<&str, Vec<u32>> = BTreeMap::new();
    let mut labels = BTreeSet::new();
    for (path, file) in &document.files {
        let listing = Listing::new(path, None);
        let ids = match is_test_code(&listing.file.path) {
            true => FxHashMap::default(),
            false => file.list(listing, collector)?,
        };
        for (context, lines) in &file.contexts.0 {
            let (label, test) = split(context);
            labels.insert(label);
            let ran = lines.iter().filter_map(|line| ids.get(line));
            tests.entry(test).or_default().extend(ran);
        }
    }
    // What ran outside any test, such as an import, has the label alone.
    tests.retain(|test, _| !test.is_empty() && !labels.contains(test));
    ensure!(
        !tests.is_empty(),
        "it does not say which test ran each line: run `pytest --cov --cov-context=test`, \
         and then `coverage json --show-contexts`"
    );
    for (test, mut lines) in tests {
        lines.sort_unstable();
        lines.dedup();
        collector.add_named(names(test), Coverage::new(lines))?;
    }
    Ok(())
}

impl File {
    /// Teaches the collector the file's lines, and returns the id of each by its number.
    fn list(&self, mut listing: Listing, collector: &mut Collector) -> Result<FxHashMap<u32, u32>> {
        let mut owners = FxHashMap::default();
        for (name, lines) in self.functions.iter().filter(|entry| !entry.0.is_empty()) {
            let lines = lines.executed_lines.iter().chain(&lines.missing_lines);
            owners.extend(lines.map(|&line| (line, listing.functions.len())));
            let (class, own) = name.rsplit_once('.').unzip();
            listing.add_function(Function {
                class: class.map(str::to_owned),
                name: Some(own.unwrap_or(name).to_owned()),
                ..Function::default()
            })?;
        }
        let numbers = self.executed_lines.iter().chain(&self.missing_lines);
        let numbers: BTreeSet<u32> = numbers.copied().filter(|line| *line > 0).collect();
        for &number in &numbers {
            listing.add(number, 1)?;
        }
        for line in &mut listing.lines {
            line.function = owners.get(&line.number).copied();
        }
        let mut hits = Hits::new();
        collector.list(listing, &mut hits)?;
        let ids = hits.iter().map(|hit| hit.0);
        Ok(numbers.into_iter().zip(ids).collect())
    }
}

/// coverage.py measures tests too, and a failing test's own lines would outrank all others.
fn is_test_code(path: &str) -> bool {
    let name = text::file_name(path);
    name.starts_with("test_")
        || name.ends_with("_test.py")
        || ["conftest.py", "tests.py"].contains(&name)
}

/// The run's label and the test in `label|test`, where the label may be missing. pytest-cov appends the test's phase.
fn split(context: &str) -> (&str, &str) {
    let phases = ["|setup", "|run", "|teardown"];
    let test = phases.iter().find_map(|phase| context.strip_suffix(phase));
    let test = test.unwrap_or(context);
    // A test's parameters may hold a bar too.
    let before_parameters = test.split('[').next().unwrap_or_default();
    match before_parameters.rfind('|') {
        Some(bar) => (&test[..bar], &test[bar + 1..]),
        None => ("", test),
    }
}

/// The names that JUnit XML may have for `tests/test_cart.py::TestTotal::test_empty`, or for
/// `test_cart.TestTotal.test_empty`, whose module is named as it was imported.
fn names(test: &str) -> Vec<String> {
    if test.contains(".py::") {
        return vec![test.replacen(".py::", "::", 1)];
    }
    let mut names = vec![test.to_owned()];
    let class_start = test.rmatch_indices('.').nth(1);
    names.extend(class_start.map(|(dot, _)| test[dot + 1..].to_owned()));
    names
}
