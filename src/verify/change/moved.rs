//! Finds lines that were edited on their way to another place, as when a method or a class is extracted.
//!
//! A diff shows such code as deleted and as added. Undoing either side takes the whole refactoring with it, though
//! putting back the one line that differs may be enough.

use rustc_hash::{FxHashMap, FxHashSet};

use super::split::{ALIKE, Span, likeness};
use super::text::{self, Row, Syntax};
use super::{Piece, described};
use crate::repo::FileVersions;

/// A line has moved with its neighbours if one of them, at this distance, is unchanged.
const NEIGHBOURS: [isize; 4] = [-1, 1, -2, 2];
/// A shorter row, such as a brace, stands beside too many others to tell anything.
const TELLING_TOKENS: usize = 4;

/// One piece for each such line, which gives it its former text where it now stands. `pieces` are the change's own.
pub fn edited_lines(files: &[FileVersions], pieces: &[Piece]) -> Vec<Piece> {
    let rows = |bytes, file: &FileVersions| match Syntax::of(file.path(), bytes) {
        syntax if syntax.is_code() && !file.is_binary() => text::rows(bytes, syntax),
        _ => Vec::new(),
    };
    let old: Vec<_> = files.iter().map(|file| rows(&file.old, file)).collect();
    let new: Vec<_> = files.iter().map(|file| rows(&file.new, file)).collect();
    let keys = |rows: &'_ [Row]| -> FxHashSet<Vec<u8>> {
        rows.iter().map(|row| row.key.clone()).collect()
    };

    // The rows that their file no longer has, by each neighbour's offset and text.
    let mut lost: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (file, rows) in old.iter().enumerate() {
        let kept = keys(&new[file]);
        for at in (0..rows.len()).filter(|&at| !kept.contains(&rows[at].key)) {
            neighbours(rows, at)
                .for_each(|neighbour| lost.entry(neighbour).or_default().push((file, &rows[at])));
        }
    }
    let mut edited = Vec::new();
    for (file, rows) in new.iter().enumerate() {
        let known = keys(&old[file]);
        let lines = text::lines(&files[file].new);
        for (at, row) in rows
            .iter()
            .enumerate()
            .filter(|row| !known.contains(&row.1.key))
        {
            let candidates = neighbours(rows, at)
                .filter_map(|neighbour| lost.get(&neighbour))
                .flatten();
            let scored = candidates
                .take(50)
                .map(|former| (likeness(former.1, row), former));
            let best = scored.max_by(|a, b| {
                a.0.total_cmp(&b.0)
                    .then((a.1.1.key == row.key).cmp(&(b.1.1.key == row.key)))
            });
            let Some((_, &(from, former))) =
                best.filter(|best| best.0 >= ALIKE && best.1.1.key != row.key)
            else {
                continue;
            };
            let is_own_piece = |piece: &Piece| {
                piece.file == file
                    && piece
                        .spans
                        .iter()
                        .any(|span| span.new == row.lines && !span.old.is_empty())
            };
            if former.depth_change() == row.depth_change() && !pieces.iter().any(is_own_piece) {
                let first = lines[row.lines.start];
                let indentation = &first[..first.len() - first.trim_ascii_start().len()];
                let text = text::lines(&files[from].old)[former.lines.clone()].concat();
                edited.push(Piece {
                    file,
                    spans: vec![Span {
                        old: 0..former.lines.len(),
                        new: row.lines.clone(),
                    }],
                    former: Some([indentation, text.trim_ascii(), b"\n"].concat()),
                    ..described(
                        &[std::slice::from_ref(former)],
                        &[std::slice::from_ref(row)],
                        Syntax::JavaLike,
                    )
                });
            }
        }
    }
    edited
}

fn neighbours<'a>(rows: &'a [Row], at: usize) -> impl Iterator<Item = (isize, &'a [u8])> {
    NEIGHBOURS.into_iter().filter_map(move |offset| {
        let neighbour = rows.get(at.checked_add_signed(offset)?)?;
        (neighbour.tokens.len() >= TELLING_TOKENS).then_some((offset, &neighbour.key[..]))
    })
}
