//! `summary.md`, which is also the step summary and the pull-request comment.

use std::io::Write;

use anyhow::Result;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::{RankedLine, Report, Status, TestResult, percent};
use crate::text::{self, count};

/// GitHub refuses a comment of more than 65,536 characters.
const MAX_BYTES: usize = 60_000;
const MAX_SUSPECTS: usize = 50;
const MAX_TESTS: usize = 20;
const MAX_GROUPS: usize = 5;
const MAX_NOTES: usize = 10;
/// A longer list of tests starts folded.
const UNFOLDED_TESTS: usize = 5;
const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'/');
const ESCAPED_IN_ADDRESS: &AsciiSet = &ESCAPED_IN_PATH
    .remove(b':')
    .remove(b'?')
    .remove(b'#')
    .remove(b'&')
    .remove(b'=')
    .remove(b'%');

/// Where the summary is shown.
#[derive(Clone, Debug, Default)]
pub struct Placement {
    /// Tells this job's summary from those of others.
    pub job: Option<String>,
    /// The address that a repository path is appended to, such as `https://github.com/o/r/blob/SHA`.
    pub files_url: Option<String>,
    /// Titles and addresses for the last line.
    pub links: Vec<(&'static str, String)>,
}

pub fn write(report: &Report, out: &mut dyn Write) -> Result<()> {
    Ok(out.write_all(render(report, &Placement::default()).as_bytes())?)
}

/// The summary, with its lists shortened from the end until it fits a comment.
pub fn render(report: &Report, placement: &Placement) -> String {
    let mut page = Page {
        report,
        placement,
        rows: MAX_SUSPECTS,
    };
    loop {
        let text = page.blocks().join("\n\n") + "\n";
        if text.len() <= MAX_BYTES || page.rows == 0 {
            return text;
        }
        page.rows = page.rows * 2 / 3;
    }
}

struct Page<'a> {
    report: &'a Report,
    placement: &'a Placement,
    /// The most rows that any list may have.
    rows: usize,
}

impl Page<'_> {
    fn blocks(&self) -> Vec<String> {
        let report = self.report;
        let mark = match report.status {
            Status::Red => "❌",
            Status::Green => "✅",
            Status::Inconclusive => "⚠️",
        };
        let job = self
            .placement
            .job
            .as_ref()
            .map(|job| format!(" · {}", code(job, 120)));
        let mut blocks = vec![
            format!("### {mark} faultline{}", job.unwrap_or_default()),
            prose(&report.headline, 600),
        ];
        let cautions = report.cautions.iter().take(self.rows.min(MAX_NOTES));
        blocks.extend(cautions.map(|caution| format!("> ⚠️ {}", prose(caution, 600))));
        blocks.extend(self.suspects());
        blocks.extend(self.causes());
        blocks.extend(self.failing_tests());
        blocks.extend(self.lucky_tests());
        blocks.extend(self.notices());
        blocks.extend(self.footer());
        blocks
    }

    fn suspects(&self) -> Vec<String> {
        let lines = self.report.top_lines();
        let lines = &lines[..lines.len().min(self.rows)];
        let (Some(best), Some(last)) = (lines.first(), lines.last()) else {
            return Vec::new();
        };
        let lead = match self.report.prime_suspect() {
            Some(line) => format!("**Look at {} first.**", self.place(line)),
            None => format!(
                "**{} are tied for first place.**",
                count(best.tied as usize, "line")
            ),
        };
        let measure = if best.probability.is_some() {
            "Chance"
        } else {
            "Score"
        };
        let mut table = vec![format!(
            "| # | Suspect | {measure} | Why |\n|--:|:--|--:|:--|"
        )];
        table.extend(lines.iter().map(|line| self.suspect_row(line)));
        let mut blocks = vec![lead, table.join("\n")];
        let shown = lines.iter().filter(|line| line.rank == last.rank).count();
        if let hidden @ 1.. = (last.tied as usize).saturating_sub(shown) {
            blocks.push(format!(
                "Not shown: {} with the same score as the last.",
                count(hidden, "more line")
            ));
        }
        blocks
    }

    fn suspect_row(&self, line: &RankedLine) -> String {
        let mut suspect = self.place(line);
        if let Some(method) = &line.method {
            suspect += &format!(" in {}", code(method, 80));
        }
        if let Some(source) = line.source.as_ref().filter(|source| !source.is_empty()) {
            suspect += &format!("<br>{}", code(source, 120));
        }
        let why = match line.reasons.is_empty() {
            true => format!(
                "run by {} failing and {}",
                line.failing,
                count(line.passing as usize, "passing test")
            ),
            false => line.reasons.join("; "),
        };
        let cells = [
            line.rank_label(),
            suspect,
            prose(&line.score_label(), 20),
            prose(&why, 400),
        ];
        // Renderers disagree on a backslash before an escaped bar, so the two are kept apart.
        let cells = cells.map(|cell| cell.replace("\\|", "\\ |").replace('|', "\\|"));
        format!("| {} |", cells.join(" | "))
    }

    fn causes(&self) -> Vec<String> {
        let groups = &self.report.groups;
        if groups.is_empty() {
            return Vec::new();
        }
        let items = groups.iter().map(|group| {
            let first = group
                .tests
                .first()
                .and_then(|&test| self.report.tests.get(test));
            let name = first
                .map(|test| code(&test.label(), 120))
                .unwrap_or_default();
            let others = match group.tests.len() {
                0 | 1 => String::new(),
                all => format!(" and {}", count(all - 1, "other")),
            };
            let places: Vec<_> = group
                .lines
                .iter()
                .take(3)
                .map(|line| self.place(line))
                .collect();
            format!("{name}{others}: {}", places.join(", "))
        });
        vec![
            format!(
                "**The failures seem to have {} separate causes.**",
                groups.len()
            ),
            self.list(items, groups.len(), MAX_GROUPS),
        ]
    }

    fn failing_tests(&self) -> Vec<String> {
        let total = self.report.failing_tests().count();
        let items = self.report.failing_tests().map(|test| {
            let message = test.message.as_ref().filter(|message| !message.is_empty());
            let message = message.map(|message| format!(": {}", code(message, 200)));
            format!(
                "{}{}",
                code(&test.label(), 160),
                message.unwrap_or_default()
            )
        });
        section(
            &count(total, "failing test"),
            total,
            [self.list(items, total, MAX_TESTS)],
        )
    }

    fn lucky_tests(&self) -> Vec<String> {
        let tests = self.report.cc_tests();
        let item = |test: &&TestResult| {
            let lines = test
                .cc_lines
                .iter()
                .filter_map(|&line| self.report.lines.get(line));
            let places: Vec<_> = lines.take(2).map(|line| self.place(line)).collect();
            let ran = if places.is_empty() { "" } else { " ran " };
            let chance = prose(&percent(test.cc_probability), 20);
            format!(
                "{} ({chance}){ran}{}",
                code(&test.label(), 160),
                places.join(", ")
            )
        };
        let title = format!(
            "{} {} passed by luck",
            count(tests.len(), "test"),
            self.report.luck_wording()
        );
        let advice = match tests.len() {
            1 => {
                "It runs suspect code and does not notice (*coincidentally correct*). Strengthen its assertions."
            }
            _ => {
                "They run suspect code and do not notice (*coincidentally correct*). Strengthen their assertions."
            }
        };
        let list = self.list(tests.iter().map(item), tests.len(), MAX_TESTS);
        section(&title, tests.len(), [advice.to_owned(), list])
    }

    fn notices(&self) -> Vec<String> {
        let notices = &self.report.notices;
        let items = notices.iter().map(|notice| prose(notice, 600));
        section(
            &count(notices.len(), "note"),
            notices.len(),
            [self.list(items, notices.len(), MAX_NOTES)],
        )
    }

    fn footer(&self) -> Option<String> {
        let report = self.report;
        let change = (!report.lines.is_empty() && !report.change.is_empty())
            .then(|| prose(&report.change, 300));
        let commit = report
            .commit
            .as_ref()
            .map(|commit| format!("Commit {}", code(commit.get(..7).unwrap_or(commit), 40)));
        let links = self
            .placement
            .links
            .iter()
            .map(|(title, url)| format!("[{title}]({})", address(url)));
        let parts: Vec<_> = change.into_iter().chain(commit).chain(links).collect();
        (!parts.is_empty()).then(|| format!("<sub>{}</sub>", parts.join(" · ")))
    }

    fn list(&self, items: impl Iterator<Item = String>, total: usize, most: usize) -> String {
        let mut rows: Vec<_> = items
            .take(most.min(self.rows))
            .map(|item| format!("- {item}"))
            .collect();
        if total > rows.len() {
            rows.push(format!(
                "- and {} more in the full report",
                text::thousands(total - rows.len())
            ));
        }
        rows.join("\n")
    }

    /// A permalink with the file's name, or the whole path where there is nothing to link to.
    fn place(&self, line: &RankedLine) -> String {
        match self
            .placement
            .files_url
            .as_ref()
            .filter(|_| line.in_repository && line.file.len() < 1000)
        {
            Some(files) => {
                let label = code(
                    &format!("{}:{}", text::file_name(&line.file), line.line),
                    200,
                );
                let path = utf8_percent_encode(&line.file, ESCAPED_IN_PATH);
                format!("[{label}]({}/{path}#L{})", address(files), line.line)
            }
            None => code(&line.location(), 300),
        }
    }
}

/// Nothing for an empty list, and a folded section for a long one.
fn section(title: &str, items: usize, body: impl IntoIterator<Item = String>) -> Vec<String> {
    if items == 0 {
        return Vec::new();
    }
    let open = if items <= UNFOLDED_TESTS { " open" } else { "" };
    let start = format!("<details{open}><summary><b>{title}</b></summary>");
    [start]
        .into_iter()
        .chain(body)
        .chain(["</details>".to_owned()])
        .collect()
}

/// Text as a code span, inside which GitHub acts on no markup, mention or reference.
fn code(text: &str, width: usize) -> String {
    let text = text::inert(&text::one_line(text, width));
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    match longest_run {
        _ if text.is_empty() => String::new(),
        0 => format!("`{text}`"),
        _ => format!(
            "{fence} {text} {fence}",
            fence = "`".repeat(longest_run + 1)
        ),
    }
}

/// A sentence of ours that may quote the user's text. Backticks in pairs stay code.
fn prose(text: &str, width: usize) -> String {
    let text = text::inert(&text::one_line(text, width));
    let pieces: Vec<_> = text.split('`').collect();
    // Spans with nothing between them would run together into other spans.
    let is_paired = pieces.len() % 2 == 1 && !text.contains("``") && !text.contains("` `");
    if !is_paired {
        return escaped(&text);
    }
    let piece = |(at, piece): (usize, &&str)| {
        if at % 2 == 1 {
            code(piece, width)
        } else {
            escaped(piece)
        }
    };
    pieces.iter().enumerate().map(piece).collect()
}

fn escaped(text: &str) -> String {
    const ZERO_WIDTH_SPACE: &str = "&#8203;";
    let mut escaped = String::new();
    for (at, character) in text.char_indices() {
        match character {
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            // GitHub finds mentions, references and addresses after it has undone escapes.
            '@' => escaped.extend(["@", ZERO_WIDTH_SPACE]),
            '#' => escaped.extend(["\\#", ZERO_WIDTH_SPACE]),
            ':' if text[at..].starts_with("://") => escaped.extend([ZERO_WIDTH_SPACE, ":"]),
            '.' if text[..at].ends_with("www") => escaped.extend([ZERO_WIDTH_SPACE, "."]),
            '\\' | '`' | '*' | '_' | '[' | ']' | '~' | '$' => escaped.extend(['\\', character]),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// A URL that cannot end its link early.
fn address(url: &str) -> String {
    utf8_percent_encode(url, ESCAPED_IN_ADDRESS).to_string()
}
