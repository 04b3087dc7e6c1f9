//! A Cobertura XML report of one test.

use std::borrow::Cow;

use anyhow::{Context, Result};
use rustc_hash::FxHashMap;

use super::collect::{Collector, Function, Hits, ListedLine, Listing, Repeats, coverage};
use crate::formats::input::{Bytes, hit_count, line_number};
use crate::formats::xml::Xml;

pub fn read(bytes: Bytes, names: Vec<String>, collector: &mut Collector) -> Result<()> {
    let mut hits = Hits::new();
    Xml::parse(bytes, |xml| {
        let (mut roots, mut root) = (0, String::new());
        while xml.next_within(1)? {
            match xml.name() {
                b"source" => (roots, root) = (roots + 1, xml.text(&[])?),
                // Among several roots, the report does not say which one holds a file.
                b"class" => {
                    collector.list(class(xml, (roots == 1).then_some(&root))?, &mut hits)?
                }
                _ => {}
            }
        }
        Ok(())
    })?;
    collector.add_named(names, coverage(hits, Repeats::Largest))
}

fn class(xml: &mut Xml, root: Option<&str>) -> Result<Listing> {
    let [class, file] = xml.attributes(["name", "filename"])?;
    let mut listing = Listing::new(&file.context("the class has no filename")?, root);
    let class = class.map(Cow::into_owned);
    let depth = xml.depth();
    let mut method_of = FxHashMap::default();
    while xml.next_within(depth)? {
        match xml.name() {
            b"method" => {
                let [name, descriptor] = xml.attributes(["name", "signature"])?;
                listing.add_function(Function {
                    class: class.clone(),
                    name: name.map(Cow::into_owned),
                    descriptor: descriptor.map(Cow::into_owned),
                    ..Function::default()
                })?;
            }
            b"line" => {
                let [number, hits] = xml.attributes(["number", "hits"])?;
                let number = line_number(&number.unwrap_or_default())?;
                // Methods repeat some of the class's own list, which is the complete one.
                if xml.depth() > depth + 2 {
                    method_of
                        .entry(number)
                        .or_insert(listing.functions.len().checked_sub(1));
                } else {
                    listing.add(number, hit_count(&hits.unwrap_or_default())?)?;
                }
            }
            _ => {}
        }
    }
    for ListedLine {
        number, function, ..
    } in &mut listing.lines
    {
        *function = method_of.get(number).copied().flatten();
    }
    Ok(listing)
}
