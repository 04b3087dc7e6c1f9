//! The short summary that ends a build's output.

use std::io::{Result, Write};
use std::path::Path;

use anstyle::{AnsiColor, Style};

use super::{Certainty, CodeLine, Finding, Luck, Place, Report, Role, Status, TestResult};
use crate::text::{self, count};

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const LINK: Style = AnsiColor::Cyan.on_default();
const WARNING: Style = AnsiColor::Yellow.on_default();

const FINDINGS_SHOWN: usize = 5;
const GUESSES_SHOWN: usize = 3;
const TESTS_SHOWN: usize = 3;
const DIFF_LINES: usize = 16;
const WIDTH: usize = 140;

/// Where the files that a summary names lie.
pub struct Paths<'a> {
    pub repository: &'a Path,
    /// The folder of the reports. It is absolute, as are the others.
    pub out: &'a Path,
    /// `None` if it could not be written.
    pub html: Option<&'a Path>,
    /// Paths are printed as they lead from here, so that a click opens them.
    pub current: &'a Path,
}

pub fn write(report: &Report, paths: &Paths, out: &mut dyn Write) -> Result<()> {
    let mut summary = Summary { report, paths, out };
    summary.headline()?;
    if report.status == Status::Red {
        summary.findings()?;
    }
    for notice in &report.notices {
        writeln!(out, "{WARNING}Note:{WARNING:#} {}", text::inert(notice))?;
    }
    if report.status == Status::Red {
        writeln!(out, "{DIM}{}{DIM:#}", text::inert(&report.footnote()))?;
        if let Some(html) = paths.html {
            writeln!(out, "Full report: {LINK}{}{LINK:#}", text::file_url(html))?;
        }
    }
    Ok(())
}

/// A line or two for each finding, to read while the failing tests are re-run.
pub fn write_guess(report: &Report, paths: &Paths, out: &mut dyn Write) -> Result<()> {
    for finding in report.findings.iter().take(GUESSES_SHOWN) {
        write!(
            out,
            "{WARNING}faultline: first guess, not yet checked:{WARNING:#} "
        )?;
        // Only a ranked line has a figure. Any other place needs the title to explain it.
        let Some(place) = finding.places.first().filter(|it| it.figure().is_some()) else {
            writeln!(out, "{}", text::inert(&finding.title))?;
            continue;
        };
        let source = place
            .focus_code()
            .map(|line| plain(&line.text))
            .unwrap_or_default();
        writeln!(out, "{LINK}{}{LINK:#}  {source}", paths.of_place(place))?;
    }
    Ok(())
}

struct Summary<'a, 'b> {
    report: &'a Report,
    paths: &'a Paths<'a>,
    out: &'b mut dyn Write,
}

impl Summary<'_, '_> {
    fn headline(&mut self) -> Result<()> {
        let colour = match self.report.status {
            Status::Red => AnsiColor::Red,
            Status::Green => AnsiColor::Green,
            Status::Inconclusive => AnsiColor::Yellow,
        };
        let (title, headline) = (
            colour.on_default().bold(),
            text::inert(&self.report.headline),
        );
        writeln!(self.out, "{title}faultline:{title:#} {headline}")
    }

    fn findings(&mut self) -> Result<()> {
        let report = self.report;
        for caution in report.general_cautions() {
            writeln!(self.out, "\n{WARNING}{}{WARNING:#}", text::inert(caution))?;
        }
        for finding in report.findings.iter().take(FINDINGS_SHOWN) {
            self.finding(finding)?;
        }
        if let Some(more) = report.more_findings(FINDINGS_SHOWN) {
            writeln!(self.out, "\n{more}")?;
        }
        report.luck.iter().try_for_each(|luck| self.luck(luck))?;
        writeln!(self.out)
    }

    fn finding(&mut self, finding: &Finding) -> Result<()> {
        let badge = match finding.certainty {
            Certainty::Proved => AnsiColor::Green.on_default().bold().invert(),
            Certainty::Unconfirmed | Certainty::Guess => WARNING.bold(),
        };
        let label = finding.certainty.label().to_uppercase();
        writeln!(
            self.out,
            "\n{badge}{label}{badge:#}  {BOLD}{}{BOLD:#}",
            text::inert(&finding.title)
        )?;
        for statement in &finding.statements {
            writeln!(self.out, "  {}", text::inert(statement))?;
        }
        writeln!(self.out)?;
        self.failures(&finding.tests)?;
        if !finding.places.is_empty() {
            writeln!(self.out, "\n  {BOLD}{}{BOLD:#}", finding.places_heading)?;
            for place in finding.places.iter().take(self.report.shown) {
                self.place(place)?;
            }
            self.more(finding.places.len(), self.report.shown, "more place")?;
            if let Some(more) = &finding.more_places {
                writeln!(self.out, "  {DIM}{more}{DIM:#}")?;
            }
        }
        let commands = self.paths.commands(self.report, finding);
        if !commands.is_empty() {
            writeln!(self.out)?;
        }
        commands.iter().try_for_each(|(label, command)| {
            writeln!(self.out, "  {DIM}{label}:{DIM:#} {}", text::inert(command))
        })
    }

    /// The first in full, and the next few in a line each.
    fn failures(&mut self, tests: &[usize]) -> Result<()> {
        for (position, &test) in tests.iter().take(TESTS_SHOWN).enumerate() {
            let test: &TestResult = &self.report.tests[test];
            write!(self.out, "  {}", plain(&test.label()))?;
            if position > 0 {
                let message = plain(test.message.as_deref().unwrap_or_default());
                writeln!(self.out, "  {DIM}{message}{DIM:#}")?;
                continue;
            }
            if let Some(at) = &test.failed_at {
                write!(
                    self.out,
                    "  {LINK}{}:{}{LINK:#}",
                    self.paths.of_file(&at.file),
                    at.line
                )?;
            }
            writeln!(self.out)?;
            for line in test.failure.iter().flat_map(|failure| failure.lines()) {
                writeln!(self.out, "    {}", text::inert(&line))?;
            }
        }
        self.more(tests.len(), TESTS_SHOWN, "more test")
    }

    fn place(&mut self, place: &Place) -> Result<()> {
        let method = place
            .method
            .iter()
            .map(|method| format!("  in {}", plain(method)));
        writeln!(
            self.out,
            "  {LINK}{}{LINK:#}{}",
            self.paths.of_place(place),
            String::from_iter(method)
        )?;
        let code: Vec<_> = match place.is_diff && place.code.len() <= DIFF_LINES {
            true => place.code.iter().collect(),
            false => place.own_code().collect(),
        };
        for line in code.iter().take(DIFF_LINES) {
            self.code(line)?;
        }
        self.more(code.len(), DIFF_LINES, "more line")?;
        // Without the source there is no line to put the figure beside.
        let figure = place.figure().filter(|_| code.is_empty());
        let reasons: Vec<_> = figure.iter().chain(&place.reasons).cloned().collect();
        if !reasons.is_empty() {
            let reasons = text::one_line(&reasons.join("; "), 3 * WIDTH);
            writeln!(self.out, "{:9}{DIM}{}{DIM:#}", "", text::inert(&reasons))?;
        }
        Ok(())
    }

    fn code(&mut self, line: &CodeLine) -> Result<()> {
        let style = match line.role {
            Role::Context => DIM,
            Role::Suspect => BOLD,
            Role::Added => AnsiColor::Green.on_default(),
            Role::Removed => AnsiColor::Red.on_default(),
        };
        let number = line.line.map(|it| it.to_string()).unwrap_or_default();
        let row = match &line.figure {
            Some(figure) => format!("{figure:>7} {number:>4} | {}", line.text.trim_start()),
            None => format!("  {}", line.numbered()),
        };
        writeln!(self.out, "{style}{}{style:#}", text::inert(row.trim_end()))
    }

    fn luck(&mut self, luck: &Luck) -> Result<()> {
        let style = if luck.listed.is_empty() { DIM } else { BOLD };
        writeln!(self.out, "\n{style}{}{style:#}", luck.title)?;
        for listed in luck.listed.iter().take(self.report.shown) {
            let label = plain(&self.report.tests[listed.test].label());
            let note = text::inert(&text::one_line(&listed.note, 3 * WIDTH));
            writeln!(self.out, "  {label}  {DIM}{note}{DIM:#}")?;
        }
        self.more(luck.listed.len(), self.report.shown, "more test")?;
        (luck.statements.iter()).try_for_each(|it| writeln!(self.out, "  {DIM}{it}{DIM:#}"))
    }

    fn more(&mut self, total: usize, shown: usize, noun: &str) -> Result<()> {
        match total.saturating_sub(shown) {
            0 => Ok(()),
            hidden => writeln!(self.out, "  {DIM}and {}{DIM:#}", count(hidden, noun)),
        }
    }
}

impl Paths<'_> {
    /// A finding's commands as they are typed in the current folder, each after its label.
    pub(super) fn commands(
        &self,
        report: &Report,
        finding: &Finding,
    ) -> Vec<(&'static str, String)> {
        let word = |path: &Path| text::shell_word(&self.shown(path));
        let undo = finding.patch.as_ref().map(|patch| {
            let patch = self.out.join(patch);
            // In a folder below the root, git would leave out the files that lie outside it.
            match self.current == self.repository {
                true => format!("git apply {}", word(&patch)),
                false => {
                    let [root, patch] =
                        [self.repository, &patch].map(|it| text::shell_word(&it.to_string_lossy()));
                    format!("git -C {root} apply {patch}")
                }
            }
        });
        let build_root = self.repository.join(&report.build_root);
        let rerun = finding
            .rerun
            .as_ref()
            .map(|command| match build_root == self.current {
                true => command.clone(),
                false => format!("(cd {} && {command})", word(&build_root)),
            });
        let commands = [("Undo it", undo), (finding.rerun_label(), rerun)];
        commands
            .into_iter()
            .filter_map(|(label, it)| Some((label, it?)))
            .collect()
    }

    pub(super) fn of_place(&self, place: &Place) -> String {
        match place.in_repository {
            true => format!("{}:{}", self.of_file(&place.file), place.focus),
            false => plain(&place.location()),
        }
    }

    pub(super) fn of_file(&self, file: &str) -> String {
        self.shown(&self.repository.join(file))
    }

    fn shown(&self, path: &Path) -> String {
        let path = path.strip_prefix(self.current).unwrap_or(path);
        text::inert(&path.display().to_string().replace('\n', " "))
    }
}

fn plain(users_text: &str) -> String {
    text::inert(&text::one_line(users_text, WIDTH))
}
