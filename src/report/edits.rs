//! Fits a report to files that were edited since the tests ran.

use std::collections::BTreeSet;

use super::Report;
use crate::repo::{Sources, Tested};
use crate::text;

/// Moves each line to where it is now, and says which files differ from what ran.
pub fn follow(report: &mut Report, sources: &Sources) {
    let (mut moved, mut lost) = (BTreeSet::new(), BTreeSet::new());
    let mut follow = |file: &String, number: &mut u32| {
        match sources.edited(file)? {
            Tested::Known { .. } => moved.insert(file.clone()),
            _ => lost.insert(file.clone()),
        };
        let is_rewritten;
        (*number, is_rewritten) = sources.line_now(file, *number);
        Some(is_rewritten)
    };
    let grouped = report.groups.iter_mut().flat_map(|group| &mut group.lines);
    for line in report.lines.iter_mut().chain(grouped) {
        line.rewritten = follow(&line.file, &mut line.line) == Some(true);
        if line.rewritten && !line.reasons.is_empty() {
            line.reasons.insert(0, "rewritten since the run".to_owned());
        }
    }
    for place in report.tests.iter_mut().flat_map(|test| &mut test.failed_at) {
        follow(&place.file, &mut place.line);
    }
    let named =
        |files: &BTreeSet<String>| text::first_few(files.iter().map(String::as_str), 3, 200);
    if !lost.is_empty() {
        report.cautions.insert(0, format!(
            "The source differs from what ran, and the version that ran is gone: {}. Line numbers there are those of the run, and no source is shown. Run the tests again.",
            named(&lost)
        ));
    }
    if !moved.is_empty() {
        report.notices.push(format!(
            "The source differs from what ran: {}. Lines are numbered as they are now.",
            named(&moved)
        ));
    }
}
