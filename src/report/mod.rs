//! From a verdict to the report, and its renderers, which see nothing but the report.

pub mod brief;
mod claims;
mod details;
mod edits;
mod failure;
mod finding;
pub mod folder;
pub mod html;
pub mod junit;
mod ledger;
mod luck;
pub mod markdown;
mod markup;
mod model;
mod outcomes;
mod places;
mod rerun;
mod sarif;
mod statements;
mod suspects;
pub mod terminal;

pub use claims::EXPLAINED_LINES;
pub use details::Details;
pub use failure::{FailureDetail, Value};
pub use finding::*;
pub use luck::{ListedTest, Luck};
pub use model::*;

use crate::data::{EngineNames, Verdict};
use crate::locate::Subject;
use crate::text::count;

/// Puts a run into words. A run that is not red has no verdict. A summary shows `shown` lines.
pub fn build(
    subject: &Subject,
    verdict: Option<&Verdict>,
    names: EngineNames,
    shown: usize,
) -> Report {
    let mut report = outcomes::report(subject).made_by(names, subject.commit.clone());
    let Some(verdict) = verdict else {
        return report;
    };
    report.shown = shown;
    report.build_root = subject
        .sources
        .build_root()
        .trim_end_matches('/')
        .to_owned();
    report.change = match &subject.change {
        Ok(change) => {
            let (phrase, files) = (
                suspects::change_phrase(subject),
                count(change.files.len(), "file"),
            );
            format!("Took the changes {phrase} into account ({files}).")
        }
        Err(why) => format!("Took no change into account: {why}."),
    };
    claims::state(&mut report, subject, verdict);
    edits::follow(&mut report, &subject.sources);
    report.details = Details::new(&report, subject, verdict);
    report
}
