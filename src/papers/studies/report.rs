//! What a study finds.

use serde::Serialize;

use crate::text;

#[derive(Serialize)]
pub struct Report {
    pub title: String,
    tables: Vec<Table>,
    /// SVG.
    #[serde(skip)]
    pub plot: String,
}

#[derive(Serialize)]
pub struct Table {
    title: String,
    header: Vec<String>,
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(title: &str, header: impl IntoIterator<Item = String>) -> Self {
        Self {
            title: title.to_owned(),
            header: header.into_iter().collect(),
            rows: Vec::new(),
        }
    }

    pub fn add(&mut self, name: &str, mut cells: Vec<String>) {
        cells.insert(0, name.to_owned());
        self.rows.push(cells);
    }

    /// With even columns, so that it reads in a terminal too.
    fn markdown(&self) -> String {
        // Projects are named by the user.
        let plain = |cell: &String| {
            text::one_line(cell, 80)
                .replace('|', "\\|")
                .replace('<', "&lt;")
        };
        let rows = [&self.header].into_iter().chain(&self.rows);
        let mut rows: Vec<Vec<String>> = rows.map(|row| row.iter().map(plain).collect()).collect();
        let width = |column: usize| {
            rows.iter()
                .map(|row| row[column].chars().count())
                .fold(3, usize::max)
        };
        let widths: Vec<usize> = (0..self.header.len()).map(width).collect();
        rows.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());
        let line = |row: &Vec<String>| {
            let cells = row
                .iter()
                .zip(&widths)
                .map(|(cell, &width)| format!("| {cell:width$} "));
            cells.collect::<String>() + "|\n"
        };
        format!(
            "\n## {}\n\n{}",
            self.title,
            rows.iter().map(line).collect::<String>()
        )
    }
}

impl Report {
    /// Leaves out tables without a row.
    pub fn new(mut tables: Vec<Table>, plot: String) -> Self {
        tables.retain(|table| !table.rows.is_empty());
        Self {
            title: String::new(),
            tables,
            plot,
        }
    }

    pub fn markdown(&self) -> String {
        format!(
            "# {}\n{}",
            self.title,
            self.tables.iter().map(Table::markdown).collect::<String>()
        )
    }
}
