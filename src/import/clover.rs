//! A Clover XML report of one test.

use anyhow::{Context, Result};

use super::collect::{Collector, Function, Hits, Listing, Repeats, coverage};
use crate::formats::input::{Bytes, hit_count, line_number};
use crate::formats::xml::Xml;
use crate::text;

pub fn read(bytes: Bytes, names: Vec<String>, collector: &mut Collector) -> Result<()> {
    let mut hits = Hits::new();
    Xml::parse(bytes, |xml| {
        let mut package = String::new();
        while xml.next_within(1)? {
            match xml.name() {
                b"testproject" => xml.skip()?,
                b"package" => {
                    let [name] = xml.attributes(["name"])?;
                    package = name.unwrap_or_default().replace('.', "/");
                }
                b"file" => collector.list(file(xml, &package)?, &mut hits)?,
                _ => {}
            }
        }
        Ok(())
    })?;
    collector.add_named(names, coverage(hits, Repeats::Largest))
}

fn file(xml: &mut Xml, package: &str) -> Result<Listing> {
    let [name, path] = xml.attributes(["name", "path"])?;
    let mut listing = Listing::new(&path.or(name).context("the file has no name")?, None);
    let path = &listing.file.path;
    let package_path = format!("{package}/{}", text::file_name(path));
    if !package.is_empty() && text::path_ends_with(path, &package_path) {
        listing = Listing::new(&package_path, path.strip_suffix(&package_path));
    }
    let depth = xml.depth();
    while xml.next_within(depth)? {
        if xml.name() != b"line" {
            continue;
        }
        let [number, kind, name, signature, count, taken, not_taken] = xml.attributes([
            "num",
            "type",
            "name",
            "signature",
            "count",
            "truecount",
            "falsecount",
        ])?;
        let number = line_number(&number.unwrap_or_default())?;
        let count = match count {
            Some(count) => hit_count(&count)?,
            None => hit_count(&taken.unwrap_or_default())?
                .saturating_add(hit_count(&not_taken.unwrap_or_default())?),
        };
        listing.add(number, count)?;
        if kind.as_deref() == Some("method") {
            listing.add_function(Function {
                name: (name.or(signature))
                    .map(|name| name.split('(').next().unwrap_or_default().to_owned()),
                first_line: Some(number),
                ..Function::default()
            })?;
        }
    }
    Ok(listing)
}
