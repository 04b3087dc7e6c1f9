//! Says what a recording lacks.

use std::collections::{BTreeMap, BTreeSet};

use super::jvm::{Jvm, ScopeKind};
use crate::text::first_few;

const NAMED: usize = 3;

/// Sorted, and each once.
pub fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    first_few(BTreeSet::from_iter(names).into_iter(), NAMED, 200)
}

/// For a JVM's file of which nothing can be used.
pub fn unreadable(error: &anyhow::Error) -> String {
    format!("Left out a test JVM's recording, which cannot be read: {error:#}.")
}

/// For JVMs that were killed, or could not go on writing.
pub fn early_ends(jvms: &[Jvm]) -> Vec<String> {
    let (mut lost, mut is_cut) = (Vec::new(), false);
    for jvm in jvms {
        let unfinished = (jvm.scopes.iter())
            .filter(|scope| scope.end.is_none() && scope.kind != ScopeKind::Initialiser);
        is_cut |= jvm.is_cut || unfinished.clone().next().is_some();
        let tests = unfinished.filter(|scope| scope.is_test());
        lost.extend(tests.map(|test| format!("{}.{}", test.class, test.name)));
    }
    let cause = "A test JVM's recording ends early (an exit, a crash, a kill or a full disk)";
    match (is_cut, listed(lost.iter().map(String::as_str))) {
        (false, _) => Vec::new(),
        (true, lost) if lost.is_empty() => {
            vec![format!("{cause}. The tests before that are kept.")]
        }
        (true, lost) => vec![format!(
            "{cause} while running {lost}, which is lost. The tests before it are kept."
        )],
    }
}

/// For code that ran without being credited.
pub fn unrecorded_code(jvms: &[Jvm]) -> Vec<String> {
    let mut subjects: BTreeMap<u64, Vec<&str>> = BTreeMap::new();
    for &(gap, subject) in jvms.iter().flat_map(|jvm| &jvm.gaps) {
        subjects.entry(gap).or_default().push(subject);
    }
    let notice = |(gap, subjects)| {
        let names = listed(subjects);
        // The order of `Recording.Gap` in the agent.
        match gap {
            0 => format!("Not recorded, as probes would pass the JVM's 64 KB limit on a method: {names}."),
            1 => format!("Not recorded, as the agent could not read the bytecode: {names}."),
            2 => format!(
                "Not recorded, as the class loader hides the agent: {names}. Let it delegate sun.faultline.* to the JVM."
            ),
            3 => format!("Not recorded, as the compiler left out line numbers: {names}. Compile with -g."),
            4 => "Some code ran on a shared thread while several tests were running, and is credited to none of them."
                .to_owned(),
            5 => format!("Some tests may be missing, as the agent could not follow their framework: {names}."),
            6 => format!(
                "Not recorded, as the tests used a module's jar that this build did not make: {names}. Build that module too (Maven's -am)."
            ),
            7 => format!(
                "Not recorded, as probes would pass the 8,000 bytes up to which the JVM compiles a method: {names}. Split it, or give the tests -XX:-DontCompileHugeMethods."
            ),
            _ => format!("Not recorded: {names}."),
        }
    };
    subjects.into_iter().map(notice).collect()
}
