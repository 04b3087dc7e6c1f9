//! The change under test, as pieces that can be undone in any combination.

mod moved;
mod reorder;
mod repair;
mod show;
mod split;
#[cfg(test)]
mod tests;
pub mod text;

use std::collections::BTreeSet;
use std::ops::Range;

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

pub use repair::CompileError;

use self::split::Span;
use self::text::{Row, Syntax};
use crate::data::experiment::{FileEdit, Place};
use crate::repo::{FileVersions, is_test_path};

/// Indexes into [`Pieces::all`].
pub type PieceSet = BTreeSet<usize>;

pub struct Pieces {
    pub files: Vec<FileVersions>,
    /// Those that make up the change, by file and then by line. After them come the edited lines of moved code, which
    /// lie inside other pieces and so are only ever undone alone.
    pub all: Vec<Piece>,
    first_moved: usize,
}

/// A statement, a line or a whole file that the change added, deleted or altered.
#[derive(Default)]
pub struct Piece {
    pub file: usize,
    /// Shared by the neighbouring pieces that a diff shows as one.
    pub hunk: usize,
    /// In lines, counted from 0. Empty if `whole_file` is set.
    spans: Vec<Span>,
    whole_file: Option<FileEdit>,
    /// For a line of moved code, the old text, which is not at this place in the old file.
    former: Option<Vec<u8>>,
    pub is_import: bool,
    pub old_words: FxHashSet<String>,
    pub new_words: FxHashSet<String>,
    /// The names that either side seems to declare.
    pub declares: FxHashSet<String>,
    /// The first that the new side declares, which for a new member or class is its name.
    pub name: Option<String>,
}

/// What a file holds in some version.
pub struct Restored {
    /// `None` if the file does not exist there.
    pub path: Option<String>,
    pub bytes: Vec<u8>,
}

impl Pieces {
    pub fn new(mut files: Vec<FileVersions>) -> Result<Self> {
        let is_edited_java = |file: &&mut FileVersions| {
            file.path().ends_with(".java") && !file.old.is_empty() && !file.new.is_empty()
        };
        files
            .par_iter_mut()
            .filter(is_edited_java)
            .for_each(|file| {
                if let Some(reordered) = reorder::in_new_order(&file.old, &file.new) {
                    file.old = reordered;
                }
            });
        let by_file = files
            .par_iter()
            .map(pieces_of)
            .collect::<Result<Vec<_>>>()?;
        let mut all: Vec<Piece> = Vec::new();
        for (file, pieces) in by_file.into_iter().enumerate() {
            let first = all.last().map_or(0, |piece| piece.hunk + 1);
            all.extend(pieces.into_iter().map(|piece| Piece {
                file,
                hunk: first + piece.hunk,
                ..piece
            }));
        }
        let first_moved = all.len();
        let hunks = all.last().map_or(0, |piece| piece.hunk + 1)..;
        let moved = moved::edited_lines(&files, &all).into_iter().zip(hunks);
        all.extend(moved.map(|(piece, hunk)| Piece { hunk, ..piece }));
        Ok(Self {
            files,
            all,
            first_moved,
        })
    }

    /// Undoing all of these gives the old version.
    pub fn whole(&self) -> Range<usize> {
        0..self.first_moved
    }

    pub fn in_moved_code(&self) -> Range<usize> {
        self.first_moved..self.all.len()
    }

    pub fn path(&self, piece: usize) -> &str {
        self.files[self.all[piece].file].path()
    }

    pub fn of_file(&self, file: usize) -> Range<usize> {
        let whole = &self.all[self.whole()];
        whole.partition_point(|piece| piece.file < file)
            ..whole.partition_point(|piece| piece.file <= file)
    }

    pub fn files_of(&self, pieces: &PieceSet) -> BTreeSet<usize> {
        pieces.iter().map(|&piece| self.all[piece].file).collect()
    }

    /// The members that the change adds and that these pieces begin to call, directly or not.
    pub fn callees(&self, callers: &PieceSet) -> PieceSet {
        let mut reached = callers.clone();
        let mut waiting = Vec::from_iter(callers.iter().copied());
        while let Some(caller) = waiting.pop().map(|caller| &self.all[caller]) {
            for (index, piece) in self.all[self.whole()].iter().enumerate() {
                let is_member =
                    piece.only_adds() && !piece.is_import && !is_test_path(self.path(index));
                let is_called = |name: &String| {
                    caller.new_words.contains(name) && !caller.old_words.contains(name)
                };
                if is_member && piece.name.as_ref().is_some_and(is_called) && reached.insert(index)
                {
                    waiting.push(index);
                }
            }
        }
        &reached - callers
    }

    /// The spans of a file's undone pieces, in order.
    fn undone_spans(&self, file: usize, undone: &PieceSet) -> Vec<&Span> {
        let pieces = undone
            .iter()
            .map(|&piece| &self.all[piece])
            .filter(|piece| piece.file == file);
        let mut spans: Vec<_> = pieces.flat_map(|piece| &piece.spans).collect();
        spans.sort_by_key(|span| (span.new.start, span.new.end, span.old.start));
        spans
    }

    /// A file with these pieces undone.
    pub fn restore(&self, file: usize, undone: &PieceSet) -> Restored {
        let versions = &self.files[file];
        let mut path = versions.new_path.clone();
        for &piece in undone.range(self.of_file(file)) {
            match self.all[piece].whole_file {
                Some(FileEdit::RenamedFrom(_)) => path.clone_from(&versions.old_path),
                Some(_) => {
                    return Restored {
                        path: versions.old_path.clone(),
                        bytes: versions.old.clone(),
                    };
                }
                None => {}
            }
        }
        let former = undone
            .iter()
            .find_map(|&piece| self.all[piece].former.as_ref());
        let old_text = former.unwrap_or(&versions.old);
        let (old, new) = (text::lines(old_text), text::lines(&versions.new));
        // Git may store line feeds for a file that is checked out with carriage returns.
        let adds_returns = versions.new.contains(&b'\r') && !old_text.contains(&b'\r');
        let line_break: &[u8] = if adds_returns { b"\r\n" } else { b"\n" };
        let mut bytes = Vec::with_capacity(versions.new.len());
        let mut push = |lines: &[&[u8]], is_old: bool| {
            for line in lines {
                if bytes.last().is_some_and(|&last| last != b'\n') {
                    bytes.extend(line_break);
                }
                match line.strip_suffix(b"\n").filter(|_| is_old) {
                    Some(content) => bytes.extend([content, line_break].concat()),
                    None => bytes.extend(*line),
                }
            }
        };
        let mut at = 0;
        for span in self.undone_spans(file, undone) {
            push(&new[at..span.new.start], false);
            push(&old[span.old.clone()], true);
            at = span.new.end;
        }
        push(&new[at..], false);
        Restored { path, bytes }
    }

    /// Where a piece is in the tested version.
    pub fn places(&self, piece: usize) -> Vec<Place> {
        let place = |lines: Range<usize>| Place {
            file: self.path(piece).to_owned(),
            line: lines.start as u32 + 1,
            end: lines.end.max(lines.start + 1) as u32,
        };
        let piece = &self.all[piece];
        match piece.whole_file {
            Some(FileEdit::Added) => vec![place(0..text::lines(&self.files[piece.file].new).len())],
            Some(_) => vec![place(0..0)],
            None => piece
                .spans
                .iter()
                .map(|span| place(span.new.clone()))
                .collect(),
        }
    }
}

impl Piece {
    pub fn only_adds(&self) -> bool {
        match &self.whole_file {
            Some(edit) => *edit == FileEdit::Added,
            None => self.spans.iter().all(|span| span.old.is_empty()),
        }
    }

    pub fn only_deletes(&self) -> bool {
        !self.spans.is_empty() && self.spans.iter().all(|span| span.new.is_empty())
    }

    pub fn holds(&self, line: &Self) -> bool {
        self.file == line.file && line.spans.iter().any(|span| self.touches(&span.new))
    }

    /// Whether it lies in part on these lines of the tested version, counted from 0.
    pub fn touches(&self, lines: &Range<usize>) -> bool {
        let touches = |span: &Span| span.new.start < lines.end && lines.start < span.new.end;
        self.whole_file.is_some() || self.spans.iter().any(touches)
    }
}

fn pieces_of(file: &FileVersions) -> Result<Vec<Piece>> {
    let path = file.path();
    let syntax = match Syntax::of(path, &file.old) {
        Syntax::Java => Syntax::of(path, &file.new),
        other => other,
    };
    let (old, new) = match file.is_binary() {
        true => (Vec::new(), Vec::new()),
        false => (text::rows(&file.old, syntax), text::rows(&file.new, syntax)),
    };
    let whole = |edit: FileEdit, old: &[Row], new: &[Row]| {
        let mut piece = described(&[old], &[new], syntax);
        let names = [&file.old_path, &file.new_path].into_iter().flatten();
        piece
            .declares
            .extend(names.map(|path| stem(path).to_owned()));
        Piece {
            whole_file: Some(edit),
            is_import: false,
            ..piece
        }
    };
    let mut pieces = match (&file.old_path, &file.new_path) {
        (None, _) => return Ok(vec![whole(FileEdit::Added, &[], &new)]),
        (_, None) => return Ok(vec![whole(FileEdit::Deleted, &old, &[])]),
        _ if file.is_binary() => return Ok(vec![whole(FileEdit::Binary, &[], &[])]),
        (Some(from), Some(to)) if from != to => {
            vec![whole(FileEdit::RenamedFrom(from.clone()), &[], &[])]
        }
        _ => Vec::new(),
    };
    let (old_lines, new_lines) = (text::lines(&file.old), text::lines(&file.new));
    let parts = split::parts(&old, &new, syntax)?;
    // For each new row that others were deleted before, the first of those.
    let mut first_deleted = FxHashMap::default();
    for span in parts
        .iter()
        .flat_map(|part| &part.1)
        .filter(|span| span.new.is_empty())
    {
        let first = first_deleted
            .entry(span.new.start)
            .or_insert(span.old.start);
        *first = span.old.start.min(*first);
    }
    for (hunk, spans) in parts {
        let old_rows: Vec<_> = spans.iter().map(|span| &old[span.old.clone()]).collect();
        let new_rows: Vec<_> = spans.iter().map(|span| &new[span.new.clone()]).collect();
        let in_lines = |span: &Span| {
            let mut lines = Span {
                old: lines_of(&old, &span.old),
                new: lines_of(&new, &span.new),
            };
            if span.new.is_empty() {
                // The blank lines and comments that stood before the deleted rows still do.
                let first = first_deleted[&span.new.start];
                let before = lines_of(&old, &(first..first)).end..old[first].lines.start;
                let next = new
                    .get(span.new.start)
                    .map_or(new_lines.len(), |row| row.lines.start);
                let (before, gap) = (&old_lines[before], &new_lines[lines.new.start..next]);
                // Where they differ, only a blank line is sure not to open a comment.
                let blank = gap
                    .iter()
                    .take_while(|line| line.trim_ascii().is_empty())
                    .count();
                let at = lines.new.start
                    + if gap.starts_with(before) {
                        before.len()
                    } else {
                        blank.min(before.len())
                    };
                lines.new = at..at;
            }
            trimmed(lines, &old_lines, &new_lines)
        };
        let spans = spans.iter().map(in_lines).collect();
        pieces.push(Piece {
            hunk: hunk + 1,
            spans,
            ..described(&old_rows, &new_rows, syntax)
        });
    }
    if pieces.is_empty() && !syntax.is_code() && file.differs_at_the_end() {
        pieces.push(whole(FileEdit::Binary, &[], &[]));
    }
    Ok(pieces)
}

fn described(old: &[&[Row]], new: &[&[Row]], syntax: Syntax) -> Piece {
    let owned = |word: &[u8]| String::from_utf8_lossy(word).into_owned();
    let words = |side: &[&[Row]]| {
        let tokens = side
            .iter()
            .flat_map(|rows| rows.iter())
            .flat_map(|row| &row.tokens);
        tokens
            .flat_map(|token| text::words(token))
            .map(owned)
            .collect()
    };
    let rows = || {
        old.iter()
            .chain(new)
            .flat_map(|rows| rows.iter())
            .filter(|_| syntax.is_code())
    };
    Piece {
        is_import: syntax.is_code() && rows().all(|row| row.tokens[0] == b"import"),
        old_words: words(old),
        new_words: words(new),
        declares: rows().flat_map(text::declared).map(owned).collect(),
        name: (new.iter().flat_map(|rows| rows.iter()))
            .filter(|row| syntax.is_code() && !matches!(row.tokens[0], b"import" | b"package"))
            .find_map(|row| text::declared(row).first().copied().map(owned)),
        ..Piece::default()
    }
}

/// An empty range of rows lies just after the row before it.
fn lines_of(rows: &[Row], range: &Range<usize>) -> Range<usize> {
    let end = range
        .end
        .checked_sub(1)
        .map_or(0, |last| rows[last].lines.end);
    if range.is_empty() {
        end..end
    } else {
        rows[range.start].lines.start..end
    }
}

/// Without the lines that both sides share, as most of a text block is.
fn trimmed(mut span: Span, old: &[&[u8]], new: &[&[u8]]) -> Span {
    let has_both = |span: &Span| !span.old.is_empty() && !span.new.is_empty();
    while has_both(&span) && old[span.old.start] == new[span.new.start] {
        (span.old.start, span.new.start) = (span.old.start + 1, span.new.start + 1);
    }
    while has_both(&span) && old[span.old.end - 1] == new[span.new.end - 1] {
        (span.old.end, span.new.end) = (span.old.end - 1, span.new.end - 1);
    }
    span
}

/// `Cart` for `shop/Cart.java`.
pub fn stem(path: &str) -> &str {
    let name = crate::text::file_name(path);
    name.split('.').next().unwrap_or(name)
}
