//! `analyze`, `export` and the reports.
