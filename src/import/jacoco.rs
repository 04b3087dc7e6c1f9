//! A JaCoCo XML report of one test.

use std::borrow::Cow;

use anyhow::{Result, ensure};
use rustc_hash::FxHashMap;

use super::collect::{Collector, Function, Hits, Listing, MAX_LISTED, Repeats, coverage};
use crate::formats::input::{Bytes, hit_count, line_number};
use crate::formats::xml::Xml;

pub fn read(bytes: Bytes, mut names: Vec<String>, collector: &mut Collector) -> Result<()> {
    let mut hits = Hits::new();
    Xml::parse(bytes, |xml| {
        let [title] = xml.attributes(["name"])?;
        names.extend(title.map(Cow::into_owned));
        let (mut sessions, mut session) = (0, None);
        let mut group: Option<(usize, String)> = None;
        while xml.next_within(1)? {
            group.take_if(|group| group.0 >= xml.depth());
            match xml.name() {
                b"sessioninfo" => {
                    let [id] = xml.attributes(["id"])?;
                    (sessions, session) = (sessions + 1, id.map(Cow::into_owned));
                }
                // An aggregate report has a group for each module.
                b"group" => group = Some((xml.depth(), name(xml)?)),
                b"package" => package(
                    xml,
                    group.as_ref().map(|group| &group.1),
                    collector,
                    &mut hits,
                )?,
                _ => {}
            }
        }
        names.extend(session.filter(|_| sessions == 1));
        Ok(())
    })?;
    collector.add_named(names, coverage(hits, Repeats::Largest))
}

fn name(xml: &Xml) -> Result<String> {
    let [name] = xml.attributes(["name"])?;
    Ok(name.unwrap_or_default().into_owned())
}

fn package(
    xml: &mut Xml,
    module: Option<&String>,
    collector: &mut Collector,
    hits: &mut Hits,
) -> Result<()> {
    let (depth, folder) = (xml.depth(), name(xml)?);
    let mut methods: FxHashMap<String, Vec<Function>> = FxHashMap::default();
    while xml.next_within(depth)? {
        match xml.name() {
            b"class" => {
                let [file] = xml.attributes(["sourcefilename"])?;
                let of_file = methods
                    .entry(file.unwrap_or_default().into_owned())
                    .or_default();
                class(xml, of_file)?;
            }
            b"sourcefile" => {
                let file = name(xml)?;
                let mut listing = Listing::new(&format!("./{folder}/{file}"), None);
                listing.file.module = module.cloned();
                listing.functions = methods.remove(&file).unwrap_or_default();
                lines(xml, &mut listing)?;
                collector.list(listing, hits)?;
            }
            _ => {}
        }
    }
    Ok(())
}

fn class(xml: &mut Xml, methods: &mut Vec<Function>) -> Result<()> {
    let (depth, class) = (xml.depth(), name(xml)?.replace('/', "."));
    while xml.next_within(depth)? {
        if xml.name() == b"method" {
            let [name, descriptor, line] = xml.attributes(["name", "desc", "line"])?;
            ensure!(
                methods.len() < MAX_LISTED,
                "a source file has more than the limit of {MAX_LISTED} methods"
            );
            methods.push(Function {
                class: Some(class.clone()),
                name: name.map(Cow::into_owned),
                descriptor: descriptor.map(Cow::into_owned),
                first_line: line.and_then(|line| line.parse().ok()),
                ..Function::default()
            });
        } else if xml.name() == b"counter"
            && xml.depth() == depth + 2
            && let [Some(kind), Some(missed), Some(covered)] =
                xml.attributes(["type", "missed", "covered"])?
            && kind == "LINE"
            && let Some(method) = methods.last_mut()
        {
            method.size = hit_count(&missed)?
                .saturating_add(hit_count(&covered)?)
                .try_into()
                .ok();
        }
    }
    Ok(())
}

fn lines(xml: &mut Xml, listing: &mut Listing) -> Result<()> {
    let depth = xml.depth();
    while xml.next_within(depth)? {
        if xml.name() == b"line" {
            // `ci` counts covered instructions, not executions.
            let [number, covered] = xml.attributes(["nr", "ci"])?;
            let ran = hit_count(covered.as_deref().unwrap_or("0"))? > 0;
            listing.add(line_number(&number.unwrap_or_default())?, ran.into())?;
        }
    }
    Ok(())
}
