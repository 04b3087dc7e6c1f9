//! LCOV tracefiles. Each `TN:` record names the test that the sections after it belong to.

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashMap;

use super::collect::{Collector, Function, Hits, Listing, Repeats, coverage};
use crate::data::Coverage;
use crate::formats::input::{self, Bytes, hit_count, line_number};
use crate::formats::limits;

pub fn read(bytes: Bytes, file_names: Vec<String>, collector: &mut Collector) -> Result<()> {
    let mut tracefile = Tracefile::default();
    input::for_each_line(bytes, |line| {
        match plain_data(line).zip(tracefile.section.as_mut()) {
            Some(((number, count), section)) => section.add(number, count),
            None => tracefile.record(&String::from_utf8_lossy(line), collector),
        }
    })?;
    ensure!(
        tracefile.section.is_none(),
        "it is cut off: its last section has no end_of_record"
    );
    let is_only_test = tracefile.tests.len() == 1;
    for (name, sections) in tracefile.tests {
        let mut names = Vec::from_iter((!name.is_empty()).then_some(name));
        if is_only_test {
            names.extend_from_slice(&file_names);
        } else if names.is_empty() {
            names.push("(no TN)".to_owned());
        }
        let hits = sections.iter().flat_map(Coverage::hits).collect();
        collector.add_named(names, coverage(hits, Repeats::Add))?;
    }
    Ok(())
}

/// The numbers of `DA:12,3`, which nearly every line of a tracefile looks like.
fn plain_data(line: &[u8]) -> Option<(u32, u64)> {
    let decimal = |digits: &[u8]| {
        let append = |sum: u64, digit: &u8| {
            digit
                .is_ascii_digit()
                .then(|| sum * 10 + u64::from(digit - b'0'))
        };
        (1..19)
            .contains(&digits.len())
            .then(|| digits.iter().try_fold(0, append))?
    };
    let mut fields = line.strip_prefix(b"DA:")?.split(|&byte| byte == b',');
    Some((
        decimal(fields.next()?)?.try_into().ok()?,
        decimal(fields.next()?)?,
    ))
}

#[derive(Default)]
struct Tracefile {
    /// Each test's sections. A merged tracefile is ordered by source file, so they lie far apart.
    tests: Vec<(String, Vec<Coverage>)>,
    test_index: FxHashMap<String, usize>,
    test_name: String,
    section: Option<Listing>,
}

impl Tracefile {
    fn record(&mut self, line: &str, collector: &mut Collector) -> Result<()> {
        let (kind, value) = line.split_once(':').unwrap_or((line, ""));
        match (kind, &mut self.section) {
            ("TN", _) => value.trim().clone_into(&mut self.test_name),
            ("SF" | "KF", section) => {
                ensure!(
                    section.is_none(),
                    "the section before it has no end_of_record"
                );
                *section = Some(Listing::new(value, None));
            }
            ("DA", section) => {
                let section = section
                    .as_mut()
                    .context("no SF record names its source file")?;
                let mut fields = value.split(',');
                let mut field = || fields.next().unwrap_or_default();
                section.add(line_number(field())?, hit_count(field())?)?;
            }
            // `FN:first[,last],name`
            ("FN", Some(section)) => section.add_function(function(value))?,
            // Since LCOV 2.2: `FNL:index,first[,last]`, then `FNA:index,count,name` for each of its names.
            ("FNL", Some(section)) => {
                let lines = value.split_once(',').unwrap_or_default().1;
                section.add_function(function(&format!("{lines},")))?;
            }
            ("FNA", Some(section)) => {
                if let Some(function) = section.functions.last_mut().filter(|f| f.name.is_none()) {
                    function.name = value.splitn(3, ',').nth(2).map(str::to_owned);
                }
            }
            ("end_of_record", _) => self.end_section(collector)?,
            _ => {}
        }
        Ok(())
    }

    fn end_section(&mut self, collector: &mut Collector) -> Result<()> {
        let Some(section) = self.section.take() else {
            return Ok(());
        };
        let mut hits = Hits::new();
        collector.list(section, &mut hits)?;
        let test = *self
            .test_index
            .entry(self.test_name.clone())
            .or_insert_with(|| {
                self.tests.push((self.test_name.clone(), Vec::new()));
                self.tests.len() - 1
            });
        limits::TESTS.check(test + 1)?;
        if !hits.is_empty() {
            self.tests[test].1.push(coverage(hits, Repeats::Add));
        }
        Ok(())
    }
}

fn function(record: &str) -> Function {
    fn leading_number(text: &str) -> (Option<u32>, &str) {
        let split = text
            .split_once(',')
            .and_then(|(number, rest)| Some((Some(number.parse().ok()?), rest)));
        split.unwrap_or((None, text))
    }
    let (first_line, rest) = leading_number(record);
    let (last_line, name) = leading_number(rest);
    Function {
        name: (!name.is_empty()).then(|| name.to_owned()),
        first_line,
        last_line,
        ..Function::default()
    }
}
