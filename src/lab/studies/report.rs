//! What a study finds: titled tables and one plot.

use std::fmt::{self, Display, Formatter};

use serde::Serialize;

use crate::lab::table::{Align, MarkdownTable};

#[derive(Serialize)]
pub struct StudyReport {
    pub title: String,
    tables: Vec<Section>,
    #[serde(skip)]
    pub svg: String,
}

#[derive(Serialize)]
pub struct Section {
    title: String,
    #[serde(flatten)]
    table: MarkdownTable,
}

impl MarkdownTable {
    pub fn titled(self, title: impl Into<String>) -> Section {
        Section {
            title: title.into(),
            table: self,
        }
    }
}

impl StudyReport {
    /// Leaves out tables without a row.
    pub fn new(mut tables: Vec<Section>, svg: String) -> Self {
        tables.retain(|section| !section.table.rows.is_empty());
        Self {
            title: String::new(),
            tables,
            svg,
        }
    }
}

impl Display for StudyReport {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        writeln!(out, "# {}", self.title)?;
        for Section { title, table } in &self.tables {
            write!(out, "\n## {title}\n\n{}", table.render(Align::Left))?;
        }
        Ok(())
    }
}
