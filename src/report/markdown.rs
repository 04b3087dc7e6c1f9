//! `summary.md`, which is also the step summary and the pull-request comment.

use std::io::Write;

use anyhow::Result;

use super::markup::{address, code, fenced, prose, row};
use super::{Certainty, Finding, Place, Report, Status};
use crate::text::{self, count};

/// GitHub refuses a comment of more than 65,536 characters.
const MAX_BYTES: usize = 60_000;
const MAX_ROWS: usize = 50;
const MAX_TESTS: usize = 20;
const MAX_FINDINGS: usize = 5;
const MAX_DIFF_LINES: usize = 30;
const MAX_NOTES: usize = 10;
/// A longer list of tests starts folded.
const UNFOLDED_TESTS: usize = 5;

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
        rows: MAX_ROWS,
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
        let cautions = report.general_cautions().take(self.rows.min(MAX_NOTES));
        blocks.extend(cautions.map(|caution| format!("> ⚠️ {}", prose(caution, 600))));
        let shown = self.rows.clamp(1, MAX_FINDINGS);
        blocks.extend((report.findings.iter().take(shown)).flat_map(|it| self.finding(it)));
        blocks.extend(report.more_findings(shown));
        blocks.extend(self.failing_tests());
        blocks.extend(self.lucky_tests());
        blocks.extend(self.notices());
        blocks.extend(self.footer());
        blocks
    }

    fn finding(&self, finding: &Finding) -> Vec<String> {
        let mark = match finding.certainty {
            Certainty::Proved => "🎯",
            Certainty::Unconfirmed | Certainty::Guess => "❔",
        };
        let mut blocks = vec![format!("#### {mark} {}", prose(&finding.claim(), 600))];
        let statements = finding.statements.iter().take(MAX_NOTES);
        blocks.extend(statements.map(|statement| prose(statement, 600)));
        blocks.extend(self.failure(finding));
        let places = &finding.places[..finding.places.len().min(self.rows).min(self.report.shown)];
        if !places.is_empty() {
            blocks.push(format!("**{}**", prose(&finding.places_heading, 200)));
            match places[0].figure() {
                Some(_) => blocks.push(self.table(places)),
                None => blocks.extend(places.iter().flat_map(|place| self.excerpt(place))),
            }
        }
        let hidden = finding.places.len() - places.len();
        blocks.extend((hidden > 0).then(|| format!("and {}", count(hidden, "more place"))));
        blocks.extend(finding.more_places.iter().map(|more| prose(more, 200)));
        if let Some(patch) = &finding.patch {
            let patch = code(patch, 100);
            blocks.push(format!(
                "To undo it, `git apply` the file {patch} of the full report."
            ));
        }
        if let Some(command) = &finding.rerun {
            let folder = Some(&self.report.build_root).filter(|it| !it.is_empty());
            let folder = folder.map(|it| format!(", in {}", code(it, 200)));
            blocks.push(format!(
                "{}{}:",
                finding.rerun_label(),
                folder.unwrap_or_default()
            ));
            blocks.push(fenced("sh", [text::shortened(command, 2000)]));
        }
        blocks.extend(self.experiments(finding));
        blocks
    }

    /// How the finding's first test failed.
    fn failure(&self, finding: &Finding) -> Vec<String> {
        let Some(test) = self.report.first_test(finding) else {
            return Vec::new();
        };
        let at = (finding.failed_at.as_ref()).map(|at| format!(" at {}", self.link(at)));
        let lines = test.failure.iter().flat_map(|failure| failure.lines());
        let lines: Vec<_> = lines
            .take(self.rows)
            .map(|it| text::shortened(&it, 400))
            .collect();
        let lead = format!(
            "{} failed{}",
            code(&test.label(), 160),
            at.unwrap_or_default()
        );
        match (lines.is_empty(), &test.message) {
            (false, _) => vec![lead + ":", fenced("text", lines)],
            (true, Some(message)) => vec![format!("{lead}: {}", code(message, 200))],
            (true, None) => vec![lead + "."],
        }
    }

    fn excerpt(&self, place: &Place) -> Vec<String> {
        let reasons = place
            .reasons
            .iter()
            .map(|it| format!("; {}", prose(it, 200)));
        let mut blocks = vec![self.named(place) + &String::from_iter(reasons)];
        let shown = self.rows.min(MAX_DIFF_LINES);
        let lines = place
            .code
            .iter()
            .take(shown)
            .map(|it| format!("{} {}", it.mark(), it.text));
        let hidden = place.code.len().saturating_sub(shown);
        let more = (hidden > 0).then(|| format!("… {}", count(hidden, "more line")));
        blocks.extend((!place.code.is_empty()).then(|| fenced("diff", lines.chain(more))));
        blocks
    }

    fn table(&self, places: &[Place]) -> String {
        let measure = match places[0].probability {
            Some(_) => "Chance",
            None => "Score",
        };
        let of_place = |(place, number): (&Place, usize)| {
            let lines = place.own_code().take(self.rows);
            let lines = lines.map(|line| format!("<br>{}", code(&line.text, 120)));
            row([
                number.to_string(),
                self.named(place) + &String::from_iter(lines),
                prose(&place.figure().unwrap_or_default(), 20),
                prose(&place.reasons.join("; "), 400),
            ])
        };
        let head = format!("| # | Place | {measure} | Why |\n|--:|:--|--:|:--|");
        let rows = places.iter().zip(1..).map(of_place);
        Vec::from_iter([head].into_iter().chain(rows)).join("\n")
    }

    fn experiments(&self, finding: &Finding) -> Vec<String> {
        if finding.experiments.is_empty() {
            return Vec::new();
        }
        let mut table = vec!["| Re-run | Passed | Failed | Other |\n|:--|--:|--:|--:|".to_owned()];
        table.extend(finding.experiments.iter().take(self.rows).map(|it| {
            let [passed, failed, other] = [it.passed, it.failed, it.other].map(text::thousands);
            row([prose(&it.condition, 200), passed, failed, other])
        }));
        section(
            &count(finding.experiments.len(), "experiment"),
            false,
            [table.join("\n")],
        )
    }

    fn failing_tests(&self) -> Vec<String> {
        let total = self.report.failing_tests().count();
        // Each finding has shown one.
        if total <= self.report.findings.len().min(self.rows).min(MAX_FINDINGS) {
            return Vec::new();
        }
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
            total <= UNFOLDED_TESTS,
            [self.list(items, total, MAX_TESTS)],
        )
    }

    fn lucky_tests(&self) -> Vec<String> {
        let Some(luck) = &self.report.luck else {
            return Vec::new();
        };
        let statements = prose(&luck.statements.join(" "), 1000);
        let items = luck.listed.iter().filter_map(|listed| {
            let label = code(&self.report.tests.get(listed.test)?.label(), 160);
            Some(format!("{label}: {}", prose(&listed.note, 400)))
        });
        let title = prose(&luck.title, 300);
        match luck.listed.len() {
            0 => vec![format!("{title} {statements}").trim_end().to_owned()],
            total => vec![
                format!("**{title}** {statements}"),
                self.list(items, total, MAX_TESTS),
            ],
        }
    }

    fn notices(&self) -> Vec<String> {
        let total = self.report.notices.len();
        let items = self.report.notices.iter().map(|notice| prose(notice, 600));
        match total {
            0 => Vec::new(),
            _ => section(
                &count(total, "note"),
                total <= UNFOLDED_TESTS,
                [self.list(items, total, MAX_NOTES)],
            ),
        }
    }

    fn footer(&self) -> Option<String> {
        let report = self.report;
        let change = (!report.lines.is_empty() && !report.change.is_empty())
            .then(|| prose(&report.footnote(), 300));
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

    fn named(&self, place: &Place) -> String {
        let method = place
            .method
            .as_ref()
            .map(|it| format!(" in {}", code(it, 80)));
        self.link(place) + &method.unwrap_or_default()
    }

    /// A permalink with the file's name, or the whole path where there is nothing to link to.
    fn link(&self, place: &Place) -> String {
        let is_linkable = place.in_repository && place.file.len() < 1000;
        match self.placement.files_url.as_ref().filter(|_| is_linkable) {
            Some(files) => {
                let label = format!("{}:{}", text::file_name(&place.file), place.focus);
                let path = text::url_path(&place.file);
                format!(
                    "[{}]({}/{path}#L{})",
                    code(&label, 200),
                    address(files),
                    place.focus
                )
            }
            None => code(&place.location(), 300),
        }
    }
}

fn section(title: &str, is_open: bool, body: impl IntoIterator<Item = String>) -> Vec<String> {
    let open = if is_open { " open" } else { "" };
    let start = format!("<details{open}><summary><b>{title}</b></summary>");
    [start]
        .into_iter()
        .chain(body)
        .chain(["</details>".to_owned()])
        .collect()
}
