//! Markdown tables whose columns also line up in a terminal.

use serde::Serialize;

use crate::text;

#[derive(Serialize)]
pub struct MarkdownTable {
    header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

/// How the figures are set. The first column names the row, and is always set to the left.
#[derive(Clone, Copy, PartialEq)]
pub enum Align {
    Left,
    Right,
}

impl MarkdownTable {
    pub fn new(header: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            header: header.into_iter().map(Into::into).collect(),
            rows: Vec::new(),
        }
    }

    pub fn add(&mut self, name: &str, cells: impl IntoIterator<Item = String>) {
        let row = [name.to_owned()].into_iter().chain(cells);
        self.rows.push(row.collect());
    }

    pub fn render(&self, align: Align) -> String {
        // Users name their projects, so a cell may hold anything.
        let escape = |cell: &String| {
            let cell = text::inert(&text::one_line(cell, 80));
            cell.replace('|', "\\|").replace('<', "&lt;")
        };
        let rows = [&self.header].into_iter().chain(&self.rows);
        let rows: Vec<Vec<String>> = rows.map(|row| row.iter().map(escape).collect()).collect();
        let mut lines = vec![String::from("|"); rows.len()];
        let mut rule = String::from("|");
        for column in 0..self.header.len() {
            let cells = rows.iter().map(|row| &row[column]);
            let width = (cells.clone().map(|cell| cell.chars().count())).fold(3, usize::max);
            let is_right = column > 0 && align == Align::Right;
            rule += &format!(" {:->width$} |", if is_right { ":" } else { "" });
            for (line, cell) in lines.iter_mut().zip(cells) {
                *line += &match is_right {
                    true => format!(" {cell:>width$} |"),
                    false => format!(" {cell:<width$} |"),
                };
            }
        }
        lines.insert(1, rule);
        lines.join("\n") + "\n"
    }
}

/// Cells that show each number to one decimal place.
pub fn decimals(numbers: impl IntoIterator<Item = f64>) -> impl Iterator<Item = String> {
    numbers.into_iter().map(|number| format!("{number:.1}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_and_a_name_stays_in_its_cell() {
        let mut table = MarkdownTable::new(["Project", "Top-1"]);
        table.add("a|<b\nc", decimals([2.0]));
        assert_eq!(
            table.render(Align::Right),
            "| Project    | Top-1 |\n| ---------- | ----: |\n| a\\|&lt;b c |   2.0 |\n"
        );
    }
}
