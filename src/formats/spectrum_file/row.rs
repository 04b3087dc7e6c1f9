//! One test's line of a spectrum file.

use std::borrow::Cow;

use anyhow::{Result, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};

use super::numbers;
use crate::data::{Coverage, Order, Outcome, Test};

#[derive(Serialize, Deserialize)]
struct Row<'a> {
    #[serde(default)]
    class: Option<Cow<'a, str>>,
    name: Cow<'a, str>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    id: Option<Cow<'a, str>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    module: Option<Cow<'a, str>>,
    outcome: Outcome,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    seconds: Option<f64>,
    lines: Cow<'a, [u32]>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    counts: Option<Vec<u64>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    trace: Option<Cow<'a, str>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    first: Option<Cow<'a, [u32]>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    last: Option<Cow<'a, [u32]>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    first_step: Option<Cow<'a, [u32]>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    last_step: Option<Cow<'a, [u32]>>,
}

/// The row with its line break.
pub fn write(test: &Test) -> Result<Vec<u8>> {
    fn known(values: &[u32]) -> Option<Cow<'_, [u32]>> {
        (!values.is_empty()).then_some(values.into())
    }
    let coverage = &test.coverage;
    let mut text = serde_json::to_vec(&Row {
        class: Some(test.class.as_str().into()),
        name: test.name.as_str().into(),
        id: test.id.as_deref().map(Cow::from),
        module: test.module.as_deref().map(Cow::from),
        outcome: test.outcome,
        seconds: test.seconds,
        lines: coverage.lines().into(),
        counts: (coverage.has_counts()).then(|| coverage.hits().map(|hit| hit.1).collect()),
        trace: test.trace.as_deref().map(Cow::from),
        first: known(&test.order.first),
        last: known(&test.order.last),
        first_step: known(&test.order.first_step),
        last_step: known(&test.order.last_step),
    })?;
    text.push(b'\n');
    Ok(text)
}

/// serde_json's message with the column alone, since it counts lines from the row's start.
pub fn explain(error: &serde_json::Error) -> String {
    error.to_string().replace("at line 1 column", "at column")
}

pub struct Parser {
    table_size: usize,
    /// The row without its two long lists. Like them it is kept from row to row, to spare allocations.
    rest: Vec<u8>,
    lines: Vec<u32>,
    counts: Vec<u64>,
}

impl Parser {
    pub fn new(table_size: usize) -> Self {
        Self {
            table_size,
            rest: Vec::new(),
            lines: Vec::new(),
            counts: Vec::new(),
        }
    }

    /// `lines` and `counts` are nearly all of a file, so they are lifted out and read apart, several times faster.
    /// Marks that no valid row holds take their place, to prove that they were the row's own fields.
    fn lift(&mut self, text: &[u8]) -> Option<Row<'static>> {
        self.rest.clear();
        let (before, after) = numbers::lift(text, b"\"lines\":", &mut self.lines)?;
        self.rest.extend(before);
        self.rest.extend(b"[4294967295]");
        let counts = numbers::lift(after, b"\"counts\":", &mut self.counts);
        if let Some((between, _)) = counts {
            self.rest.extend(between);
            self.rest.extend(b"[18446744073709551615]");
        }
        self.rest.extend(counts.map_or(after, |parts| parts.1));
        let row: Row = serde_json::from_slice(&self.rest).ok()?;
        let counts_mark = counts.map(|_| &[u64::MAX][..]);
        (*row.lines == [u32::MAX] && row.counts.as_deref() == counts_mark).then_some(row)
    }

    pub fn parse(&mut self, text: &[u8]) -> Result<Test> {
        let row = match self.lift(text) {
            Some(row) => row,
            None => {
                let row: Row = serde_json::from_slice(text).map_err(|e| anyhow!(explain(&e)))?;
                self.lines = row.lines.to_vec();
                self.counts = row.counts.clone().unwrap_or_default();
                row
            }
        };
        let lines = self.lines.clone();
        ensure!(
            // Without an early exit, the comparison is vectorised.
            (lines.iter().zip(lines.iter().skip(1))).fold(true, |so_far, (a, b)| so_far & (a < b)),
            "`lines` does not ascend without repeats"
        );
        if let Some(&last) = lines.last()
            && last as usize >= self.table_size
        {
            let size = self.table_size;
            bail!("`lines` holds index {last}, but the table has {size} lines, counted from 0");
        }
        let size = lines.len();
        let check = |name: &str, found: usize| {
            ensure!(
                found == size,
                "`{name}` has {found} entries and `lines` has {size}"
            );
            Ok(())
        };
        let parallel = |name: &str, values: Option<Cow<[u32]>>| match values {
            Some(values) => check(name, values.len()).map(|()| values.into_owned()),
            None => Ok(Vec::new()),
        };
        Ok(Test {
            class: row.class.unwrap_or_default().into_owned(),
            name: row.name.into_owned(),
            id: row.id.map(Cow::into_owned),
            module: row.module.map(Cow::into_owned),
            outcome: row.outcome,
            seconds: row.seconds,
            trace: row.trace.map(Cow::into_owned),
            order: Order {
                first: parallel("first", row.first)?,
                last: parallel("last", row.last)?,
                first_step: parallel("first_step", row.first_step)?,
                last_step: parallel("last_step", row.last_step)?,
            },
            coverage: match row.counts {
                Some(_) => {
                    check("counts", self.counts.len())?;
                    Coverage::with_counts(lines, &self.counts)
                }
                None => Coverage::new(lines),
            },
        })
    }
}
