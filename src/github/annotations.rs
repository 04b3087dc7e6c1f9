//! Workflow commands, which need no token and so work for forks too.

use std::path::Path;

use git2::{DiffOptions, Patch, Repository};

use super::Run;
use crate::report::{RankedLine, Report};
use crate::text::{self, count};

/// GitHub shows ten of each level for a step, and one warning is kept for trouble with the comment.
const MAX_LINES: usize = 9;
/// GitHub cuts a message at 4,096 characters.
const MAX_SENTENCE: usize = 900;
const NAMED_TESTS: usize = 3;

/// A command for each top line, best first.
pub fn for_lines(report: &Report, run: &Run) -> Vec<String> {
    let repository = Repository::discover(".").ok();
    // A tested merge commit can number a line otherwise than the branch that GitHub shows annotations on.
    let shown_at = |line: &RankedLine| {
        let (tested, head) = (report.commit.as_ref()?, run.pull_request_head.as_ref()?);
        line_in(repository.as_ref()?, tested, head, line)
    };
    let lines = report.top_lines().iter().enumerate();
    let annotate = |(index, line): (usize, &RankedLine)| {
        let level = if line.rank == 1 && line.tied <= 1 {
            "error"
        } else {
            "warning"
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
    let verdict = match (line.rank, line.tied) {
        (1, ..=1) => "This line is the most likely to be broken".to_owned(),
        (1, tied) => format!("This is one of the {tied} lines most likely to be broken"),
        _ => "This line may be broken".to_owned(),
    };
    let mut sentences = vec![match line.reasons.is_empty() {
        true => format!("{verdict}."),
        false => format!("{verdict}: {}.", line.reasons.join("; ")),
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

/// Where a line of the commit `tested` stands in the commit `other`.
fn line_in(repository: &Repository, tested: &str, other: &str, line: &RankedLine) -> Option<u32> {
    let blob = |commit: &str| {
        let tree = repository
            .revparse_single(commit)
            .ok()?
            .peel_to_tree()
            .ok()?;
        repository
            .find_blob(tree.get_path(Path::new(&line.file)).ok()?.id())
            .ok()
    };
    let (from, to) = (blob(tested)?, blob(other)?);
    let patch = Patch::from_blobs(
        &from,
        None,
        &to,
        None,
        Some(DiffOptions::new().context_lines(0)),
    )
    .ok()?;
    let mut number = line.line;
    for at in 0..patch.num_hunks() {
        let (hunk, _) = patch.hunk(at).ok()?;
        // An empty range names the line before it.
        let start = hunk.old_start() + u32::from(hunk.old_lines() == 0);
        if line.line < start {
            break;
        } else if line.line < start + hunk.old_lines() {
            return Some(hunk.new_start().max(1));
        }
        number = number + hunk.new_lines() - hunk.old_lines();
    }
    Some(number)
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
