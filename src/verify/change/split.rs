//! Splits the difference between two texts into the smallest parts that can be undone on their own.

use std::ops::Range;

use anyhow::Result;

use super::text::{Row, Syntax};
use crate::repo;

/// Rows with less than this share of their tokens in common are no versions of each other.
pub const ALIKE: f32 = 0.5;
/// Pairing rows takes the product of the two sides' lengths, so a larger hunk stays whole.
const MAX_PAIRS: usize = 250_000;

/// Rows of the old text that gave way to rows of the new.
#[derive(Clone, Debug, PartialEq)]
pub struct Span {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

/// For each part, the number of its hunk and its spans. It has several if one opens a bracket that another closes.
pub fn parts(old: &[Row], new: &[Row], syntax: Syntax) -> Result<Vec<(usize, Vec<Span>)>> {
    let keys = |rows: &[Row]| -> Vec<u8> {
        rows.iter()
            .flat_map(|row| [&row.key[..], b"\n"].concat())
            .collect()
    };
    let hunks = repo::differing_lines(&keys(old), &keys(new))?;
    let mut hunks: Vec<_> = hunks
        .into_iter()
        .map(|(old, new)| Span { old, new })
        .collect();
    if syntax == Syntax::Java {
        hunks.retain(|hunk| !tokens(&old[hunk.old.clone()]).eq(tokens(&new[hunk.new.clone()])));
        for at in 0..hunks.len() {
            let room =
                hunks[at].new.start - at.checked_sub(1).map_or(0, |before| hunks[before].new.end);
            let old_room =
                hunks[at].old.start - at.checked_sub(1).map_or(0, |before| hunks[before].old.end);
            slide_up(&mut hunks[at], room.min(old_room), old, new);
        }
    }
    let mut parts: Vec<(usize, Vec<Span>)> = Vec::new();
    // The parts whose brackets are still open, each with the depth that it adds.
    let mut open: Vec<(usize, i32)> = Vec::new();
    for (number, hunk) in hunks.iter().enumerate() {
        let spans = paired(hunk, old, new).into_iter();
        for span in spans.flat_map(|span| statements(span, old, new, syntax)) {
            let mut depth = depth(&new[span.new.clone()]) - depth(&old[span.old.clone()]);
            let mut part = parts.len();
            parts.push((number, vec![span]));
            while let Some((outer, outer_depth)) = open.pop_if(|top| top.1 * depth < 0) {
                let spans = std::mem::take(&mut parts[part].1);
                parts[outer].1.extend(spans);
                (part, depth) = (outer, depth + outer_depth);
            }
            if depth != 0 {
                open.push((part, depth));
            }
        }
    }
    parts.retain(|part| !part.1.is_empty());
    Ok(parts)
}

fn tokens<'a>(rows: &'a [Row]) -> impl Iterator<Item = &'a [u8]> {
    rows.iter().flat_map(|row| row.tokens.iter().copied())
}

fn depth(rows: &[Row]) -> i32 {
    rows.iter().map(Row::depth_change).sum()
}

/// A diff shows a method that was added before another as ending in the other's `@Test`. This moves it back.
fn slide_up(hunk: &mut Span, room: usize, old: &[Row], new: &[Row]) {
    let (rows, range) = match (hunk.old.is_empty(), hunk.new.is_empty()) {
        (true, false) => (new, hunk.new.clone()),
        (false, true) => (old, hunk.old.clone()),
        _ => return,
    };
    let can_slide = |by: &usize| *by == 0 || rows[range.start - by].key == rows[range.end - by].key;
    let is_whole = |by: &usize| {
        let moved = &rows[range.start - by..range.end - by];
        let mut depth = 0;
        let never_dips = moved.iter().all(|row| {
            depth += row.depth_change();
            depth >= 0
        });
        never_dips && moved[moved.len() - 1].ends_with(b";}")
    };
    if let Some(by) = (0..=room).take_while(can_slide).find(is_whole) {
        hunk.old = hunk.old.start - by..hunk.old.end - by;
        hunk.new = hunk.new.start - by..hunk.new.end - by;
    }
}

/// Cuts a hunk at each old row that has a new one like it.
fn paired(hunk: &Span, old: &[Row], new: &[Row]) -> Vec<Span> {
    let (height, width) = (hunk.old.len(), hunk.new.len());
    // Imports look alike and have nothing to do with each other. One that comes back must not take another's place.
    let mut rows = old[hunk.old.clone()].iter().chain(&new[hunk.new.clone()]);
    if height * width > 0 && rows.all(|row| row.tokens.first() == Some(&&b"import"[..])) {
        let deleted = Span {
            new: hunk.new.start..hunk.new.start,
            ..hunk.clone()
        };
        return vec![
            deleted,
            Span {
                old: hunk.old.end..hunk.old.end,
                ..hunk.clone()
            },
        ];
    }
    if !(2..=MAX_PAIRS).contains(&(height * width)) {
        return vec![hunk.clone()];
    }
    let gain = |down: usize, across: usize| {
        let likeness = likeness(&old[hunk.old.start + down], &new[hunk.new.start + across]);
        if likeness >= ALIKE {
            likeness
        } else {
            f32::MIN
        }
    };
    // The greatest total likeness of the pairs that can be made from each cell on.
    let mut best = vec![vec![0.0_f32; width + 1]; height + 1];
    for down in (0..height).rev() {
        for across in (0..width).rev() {
            let pair = gain(down, across) + best[down + 1][across + 1];
            best[down][across] = pair.max(best[down + 1][across]).max(best[down][across + 1]);
        }
    }
    let mut cuts = vec![(0, 0)];
    let (mut down, mut across) = (0, 0);
    while down < height && across < width {
        if best[down][across] == best[down + 1][across] {
            down += 1;
        } else if best[down][across] == best[down][across + 1] {
            across += 1;
        } else {
            cuts.extend([(down, across), (down + 1, across + 1)]);
            (down, across) = (down + 1, across + 1);
        }
    }
    cuts.push((height, width));
    cuts.dedup();
    let span = |cuts: &[(usize, usize)]| Span {
        old: hunk.old.start + cuts[0].0..hunk.old.start + cuts[1].0,
        new: hunk.new.start + cuts[0].1..hunk.new.start + cuts[1].1,
    };
    cuts.windows(2).map(span).collect()
}

pub fn likeness(one: &Row, other: &Row) -> f32 {
    // Punctuation is in every row, and a very long row would take quadratic time.
    let words = |row: &'_ Row| -> Vec<Vec<u8>> {
        let words = row
            .tokens
            .iter()
            .filter(|token| token.len() > 1 || token[0].is_ascii_alphanumeric());
        words.take(50).map(|word| word.to_vec()).collect()
    };
    let (ours, mut theirs) = (words(one), words(other));
    let total = ours.len() + theirs.len();
    let shared = ours.iter().filter(|word| {
        let at = theirs.iter().position(|other| other == *word);
        at.map(|at| theirs.swap_remove(at)).is_some()
    });
    2.0 * shared.count() as f32 / total.max(1) as f32
}

/// Cuts an addition or a deletion after each statement or member. A block stays whole.
fn statements(span: Span, old: &[Row], new: &[Row], syntax: Syntax) -> Vec<Span> {
    let is_added = span.old.is_empty();
    if !(is_added || span.new.is_empty()) || syntax == Syntax::Markup {
        return vec![span];
    }
    let (rows, range) = if is_added {
        (new, span.new.clone())
    } else {
        (old, span.old.clone())
    };
    let (mut spans, mut start, mut depth) = (Vec::new(), range.start, 0);
    // After it has closed a block that began before it, no part of it stands alone.
    let mut has_left = false;
    for at in range.clone() {
        has_left |= syntax.is_code() && depth <= 0 && rows[at].tokens[0] == b"}";
        depth += rows[at].depth_change();
        let ends = match syntax {
            Syntax::Java => rows[at].ends_with(b";}"),
            Syntax::JavaLike => rows[at].tokens[0] != b"@",
            _ => true,
        };
        let goes_on = |next: &Row| {
            matches!(
                next.tokens[..],
                [b"else" | b"catch" | b"finally" | b".", ..]
            )
        };
        if at + 1 == range.end || (depth == 0 && ends && !has_left && !goes_on(&rows[at + 1])) {
            spans.push(match is_added {
                true => Span {
                    new: start..at + 1,
                    ..span.clone()
                },
                false => Span {
                    old: start..at + 1,
                    ..span.clone()
                },
            });
            start = at + 1;
        }
    }
    spans
}
