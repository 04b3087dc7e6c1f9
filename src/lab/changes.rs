//! Changes that real branches make and a corpus of small fixes lacks.

use std::collections::BTreeSet;

use rand::{Rng, RngExt};

use crate::data::{Change, ChangedFile, Hunk, SourceFile};
use crate::locate::Case;

const MAX_METHODS: usize = 24;

/// The case's change with half of its hunks widened, and some methods that failing tests ran rewritten.
pub fn enlarge(case: &Case, random: &mut impl Rng) -> Change {
    let (program, columns) = (case.program(), case.matrix.columns());
    let mut rewritten = BTreeSet::new();
    let mut anchor = 0;
    for _ in 0..random.random_range(1..=MAX_METHODS).min(columns / 8) {
        // A real branch edits a few places, so the next method is often near the last one.
        anchor = match rewritten.is_empty() || random.random_bool(0.4) {
            true => random.random_range(0..columns),
            false => (anchor + random.random_range(1..20)) % columns,
        };
        rewritten.insert(case.line(anchor).method);
    }
    let mut files = Vec::new();
    for (index, file) in (0..).zip(&program.files) {
        let mut hunks = case
            .changed_file(index)
            .map_or(Vec::new(), |file| file.hunks.clone());
        for hunk in &mut hunks {
            if hunk.added > 0 && random.random_bool(0.5) {
                let above = random.random_range(0..12).min(hunk.start.saturating_sub(1));
                hunk.start -= above;
                hunk.added = hunk
                    .added
                    .saturating_add(above + random.random_range(0..12));
            }
        }
        let lines = &program.lines[program.lines_of(index)];
        let methods = lines.chunk_by(|a, b| a.method == b.method);
        for method in methods.filter(|method| rewritten.contains(&method[0].method)) {
            let start = method[0].number;
            let added = method[method.len() - 1].number - start + 1;
            hunks.push(Hunk {
                start,
                added,
                removed: added,
            });
        }
        if !hunks.is_empty() {
            files.push(changed(file, merged(hunks)));
        }
    }
    Change {
        files,
        ..Change::default()
    }
}

/// A change to the head of the file of one column, as when a constant is edited: no line that ran is touched.
pub fn edit_constant(case: &Case, column: usize) -> Change {
    let file = case.program().file_of(case.matrix.lines[column]);
    let hunk = Hunk {
        start: 1,
        added: 1,
        removed: 1,
    };
    Change {
        files: vec![changed(file, vec![hunk])],
        ..Change::default()
    }
}

fn changed(file: &SourceFile, hunks: Vec<Hunk>) -> ChangedFile {
    ChangedFile {
        path: file.source.clone().unwrap_or_else(|| file.path.clone()),
        hunks,
        ..ChangedFile::default()
    }
}

fn merged(mut hunks: Vec<Hunk>) -> Vec<Hunk> {
    let end = |hunk: &Hunk| hunk.start.saturating_add(hunk.added);
    hunks.sort_by_key(|hunk| hunk.start);
    hunks.dedup_by(|later, earlier| {
        let overlaps = later.start <= end(earlier);
        if overlaps {
            earlier.added = end(earlier).max(end(later)) - earlier.start;
        }
        overlaps
    });
    hunks
}
