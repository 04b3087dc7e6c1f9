//! The short summary that ends a build's output.

use std::io::{Result, Write};
use std::path::Path;

use anstyle::{AnsiColor, Style};

use super::{RankedLine, Report, Status, TestResult, percent};
use crate::text::{self, count};

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const LINK: Style = AnsiColor::Cyan.on_default();
const WARNING: Style = AnsiColor::Yellow.on_default();

const TESTS_SHOWN: usize = 3;
const WIDTH: usize = 140;

/// Where the files that a summary names lie.
pub struct Places<'a> {
    pub repository: &'a Path,
    /// `None` if it could not be written.
    pub html: Option<&'a Path>,
    /// Paths are printed as they lead from here, so that a click opens them.
    pub current: &'a Path,
}

pub fn write(report: &Report, places: &Places, out: &mut dyn Write) -> Result<()> {
    let title = match report.status {
        Status::Red => AnsiColor::Red,
        Status::Green => AnsiColor::Green,
        Status::Inconclusive => AnsiColor::Yellow,
    };
    let title = title.on_default().bold();
    writeln!(
        out,
        "{title}faultline:{title:#} {}",
        text::inert(&report.headline)
    )?;
    let mut summary = Summary {
        report,
        places,
        out,
    };
    if report.status == Status::Red {
        summary.findings()?;
    }
    for notice in &report.notices {
        writeln!(out, "{WARNING}Note:{WARNING:#} {}", text::inert(notice))?;
    }
    if report.status == Status::Red {
        writeln!(out, "{DIM}{}{DIM:#}", text::inert(&report.change))?;
        if let Some(html) = places.html {
            writeln!(out, "Full report: {LINK}{}{LINK:#}", places.shown(html))?;
        }
    }
    Ok(())
}

struct Summary<'a, 'b> {
    report: &'a Report,
    places: &'a Places<'a>,
    out: &'b mut dyn Write,
}

impl Summary<'_, '_> {
    fn findings(&mut self) -> Result<()> {
        let report = self.report;
        for caution in &report.cautions {
            writeln!(self.out, "\n{WARNING}{}{WARNING:#}", text::inert(caution))?;
        }
        if report.groups.is_empty() {
            self.heading("Failed")?;
            self.failures(&report.failing_tests().collect::<Vec<_>>())?;
            if !report.lines.is_empty() {
                self.heading(report.suspects_heading())?;
                self.suspects(report.top_lines())?;
            }
        }
        for (number, group) in (1..).zip(&report.groups) {
            let causes = report.groups.len();
            let fails = count(group.tests.len(), "test");
            self.heading(&format!(
                "Likely cause {number} of {causes}, which fails {fails}"
            ))?;
            self.failures(
                &group
                    .tests
                    .iter()
                    .map(|&t| &report.tests[t])
                    .collect::<Vec<_>>(),
            )?;
            writeln!(self.out)?;
            self.suspects(&group.lines)?;
        }
        self.lucky_tests()?;
        writeln!(self.out)
    }

    fn heading(&mut self, heading: &str) -> Result<()> {
        writeln!(self.out, "\n{BOLD}{heading}{BOLD:#}")
    }

    fn failures(&mut self, tests: &[&TestResult]) -> Result<()> {
        for test in tests.iter().take(TESTS_SHOWN) {
            let message = plain(test.message.as_deref().unwrap_or_default());
            writeln!(
                self.out,
                "  {}  {DIM}{message}{DIM:#}",
                plain(&test.label())
            )?;
        }
        self.more(tests.len(), TESTS_SHOWN)
    }

    fn suspects(&mut self, lines: &[RankedLine]) -> Result<()> {
        for line in lines {
            let score = self.report.figure(line).unwrap_or_default();
            let file = match line.in_repository {
                true => self.places.shown(&self.places.repository.join(&line.file)),
                false => plain(&line.file),
            };
            writeln!(
                self.out,
                "  {:<3} {BOLD}{score:>5}{BOLD:#}  {LINK}{file}:{}{LINK:#}  {}",
                line.rank_label(),
                line.line,
                plain(line.method.as_deref().unwrap_or_default())
            )?;
            if let Some(source) = &line.source {
                writeln!(self.out, "{:13}{BOLD}{}{BOLD:#}", "", plain(source))?;
            }
            let reasons = text::one_line(&line.reasons.join("; "), 3 * WIDTH);
            writeln!(self.out, "{:13}{DIM}{}{DIM:#}", "", text::inert(&reasons))?;
        }
        let Some(last) = lines.last() else {
            return Ok(());
        };
        match (last.rank + last.tied - 1) as usize - lines.len() {
            0 => Ok(()),
            hidden => {
                let hidden = count(hidden, "more line");
                writeln!(
                    self.out,
                    "  {DIM}and {hidden} tied at rank {}{DIM:#}",
                    last.rank
                )
            }
        }
    }

    fn lucky_tests(&mut self) -> Result<()> {
        let tests = self.report.cc_tests();
        if tests.is_empty() {
            return Ok(());
        }
        self.heading("Probably passed by luck: they run a suspect line and do not notice")?;
        for test in tests.iter().take(self.report.shown) {
            let ran = test.cc_lines.first().map(|&line| {
                let line = &self.report.lines[line];
                format!("ran {}:{}", plain(text::file_name(&line.file)), line.line)
            });
            writeln!(
                self.out,
                "  {BOLD}{:>9}{BOLD:#}  {}  {DIM}{}{DIM:#}",
                percent(test.cc_probability),
                plain(&test.label()),
                ran.unwrap_or_default()
            )?;
        }
        self.more(tests.len(), self.report.shown)
    }

    fn more(&mut self, total: usize, shown: usize) -> Result<()> {
        match total.saturating_sub(shown) {
            0 => Ok(()),
            hidden => writeln!(
                self.out,
                "  {DIM}and {} more{DIM:#}",
                text::thousands(hidden)
            ),
        }
    }
}

impl Places<'_> {
    fn shown(&self, path: &Path) -> String {
        let path = path.strip_prefix(self.current).unwrap_or(path);
        text::inert(&path.display().to_string().replace('\n', " "))
    }
}

fn plain(users_text: &str) -> String {
    text::inert(&text::one_line(users_text, WIDTH))
}
