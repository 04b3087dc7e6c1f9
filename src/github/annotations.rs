//! Workflow commands, which need no token and so work for forks too.

use super::Run;
use crate::repo::Checkout;
use crate::report::{RankedLine, Report};
use crate::text::{self, count};

/// GitHub shows ten of each level for the whole Action, and one notice is kept for trouble with the comment.
const MAX_LINES: usize = 9;
/// GitHub cuts a message at 4,096 characters.
const MAX_SENTENCE: usize = 900;
const NAMED_TESTS: usize = 3;

/// A command for each top line, best first.
pub fn for_lines(report: &Report, run: &Run) -> Vec<String> {
    let checkout = Checkout::discover(".".as_ref());
    // A tested merge commit can number a line otherwise than the branch that GitHub shows annotations on.
    let shown_at = |line: &RankedLine| {
        let (tested, head) = (report.commit.as_ref()?, run.pull_request_head.as_ref()?);
        checkout
            .as_ref()?
            .line_in(tested, head, &line.file, line.line)
    };
    let lines = report.top_lines().iter().enumerate();
    let annotate = |(index, line): (usize, &RankedLine)| {
        let level = if line.is_alone_first() {
            "error"
        } else {
            // The compiler's warnings, which setup-java annotates, come first and often use up all ten.
            "notice"
        };
        let number = shown_at(line).unwrap_or(line.line).to_string();
        let title = format!(
            "faultline: suspect {} ({})",
            line.rank_label(),
            line.score_label()
        );
        let properties = [("file", &*line.file), ("line", &number), ("title", &title)];
        command(level, &properties, &message(report, index, line))
    };
    lines
        .filter(|(_, line)| line.in_repository)
        .take(MAX_LINES)
        .map(annotate)
        .collect()
}

fn message(report: &Report, index: usize, line: &RankedLine) -> String {
    let claim = line.claim();
    let mut sentences = vec![match line.reasons.is_empty() {
        true => format!("{claim}."),
        false => format!("{claim}: {}.", line.reasons.join("; ")),
    }];
    let lucky = report
        .cc_tests()
        .into_iter()
        .filter(|test| test.cc_lines.contains(&index));
    let lucky: Vec<_> = lucky.map(|test| test.label()).collect();
    if !lucky.is_empty() {
        let others = match lucky.len().saturating_sub(NAMED_TESTS) {
            0 => String::new(),
            more => format!(" and {}", count(more, "other")),
        };
        let named = lucky[..lucky.len().min(NAMED_TESTS)].join(", ");
        sentences.push(format!(
            "Ran it and passed, perhaps by luck: {named}{others}. Strengthen the assertions there."
        ));
    }
    let sentences: Vec<_> = sentences
        .iter()
        .map(|sentence| text::one_line(sentence, MAX_SENTENCE))
        .collect();
    sentences.join("\n")
}

/// A `notice` or `warning` about the run itself.
pub fn remark(level: &str, message: &str) -> String {
    command(level, &[("title", "faultline")], message)
}

fn command(level: &str, properties: &[(&str, &str)], message: &str) -> String {
    let escape = |text: &str| text::inert(text).replace('%', "%25").replace('\n', "%0A");
    let property = |(name, value): &(&str, &str)| {
        format!(
            "{name}={}",
            escape(value).replace(':', "%3A").replace(',', "%2C")
        )
    };
    let properties: Vec<_> = properties.iter().map(property).collect();
    format!("::{level} {}::{}", properties.join(","), escape(message))
}
