//! What `gcov --json-format` writes for one test.

use anyhow::{Result, ensure};
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::collect::{Collector, Function, Hits, ListedLine, Listing, Repeats, coverage};
use crate::formats::input::{self, Bytes};

#[derive(Deserialize)]
struct Document {
    current_working_directory: Option<String>,
    files: Vec<File>,
}

#[derive(Deserialize)]
struct File {
    file: String,
    #[serde(default)]
    functions: Vec<Symbol>,
    lines: Vec<Line>,
}

#[derive(Deserialize)]
struct Symbol {
    name: String,
    demangled_name: Option<String>,
}

#[derive(Deserialize)]
struct Line {
    line_number: u32,
    count: serde_json::Number,
    function_name: Option<String>,
}

pub fn read(bytes: Bytes, names: Vec<String>, collector: &mut Collector) -> Result<()> {
    let (mut hits, mut is_empty) = (Hits::new(), true);
    // With `--stdout`, gcov writes one document after another.
    for document in serde_json::Deserializer::from_reader(input::json_text(bytes)).into_iter() {
        let document: Document = document?;
        is_empty = false;
        for file in document.files {
            let mut listing =
                Listing::new(&file.file, document.current_working_directory.as_deref());
            let mut index = FxHashMap::default();
            for symbol in &file.functions {
                index.insert(&symbol.name, listing.functions.len());
                listing.functions.push(Function {
                    name: Some(
                        symbol
                            .demangled_name
                            .as_ref()
                            .unwrap_or(&symbol.name)
                            .clone(),
                    ),
                    ..Function::default()
                });
            }
            listing.lines.extend(file.lines.iter().map(|line| {
                ListedLine {
                    number: line.line_number,
                    count: (line.count.as_u64())
                        .unwrap_or_else(|| line.count.as_f64().map_or(0, |n| n.abs() as u64)),
                    function: line
                        .function_name
                        .as_ref()
                        .and_then(|name| index.get(name).copied()),
                }
            }));
            collector.list(listing, &mut hits)?;
        }
    }
    ensure!(!is_empty, "it is empty");
    collector.add_named(names, coverage(hits, Repeats::Add))
}
