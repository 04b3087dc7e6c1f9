//! Pieces as a reader is shown them, and as git takes them.

use anyhow::Result;

use super::split::Span;
use super::{PieceSet, Pieces, Restored, text};
use crate::data::experiment::{Edit, FileEdit};
use crate::repo::{FileVersions, Sources};
use crate::secrets;

const SHOWN_LINES: usize = 40;
const SHOWN_WIDTH: usize = 300;

impl Pieces {
    /// The edits of each hunk in the order of their lines, with neighbours joined. `sources` knows the encodings.
    pub fn edits(&self, hunks: &[PieceSet], sources: &Sources) -> Vec<Edit> {
        let mut edits: Vec<Edit> = Vec::new();
        for hunk in hunks {
            let mut parts: Vec<_> = hunk
                .iter()
                .flat_map(|&piece| self.edits_of(piece, sources))
                .collect();
            parts.sort_by_key(|edit| (edit.place.line, !edit.added.is_empty()));
            for edit in parts {
                match edits.last_mut().filter(|last| follows(last, &edit)) {
                    Some(last) => {
                        last.place.end = last
                            .place
                            .end
                            .max(edit.place.end - u32::from(edit.added.is_empty()));
                        last.removed.extend(edit.removed);
                        last.added.extend(edit.added);
                    }
                    None => edits.push(edit),
                }
            }
        }
        edits
    }

    fn edits_of(&self, index: usize, sources: &Sources) -> Vec<Edit> {
        let piece = &self.all[index];
        let file = &self.files[piece.file];
        let (old, new) = (
            text::lines(piece.former.as_ref().unwrap_or(&file.old)),
            text::lines(&file.new),
        );
        let spans = match piece.whole_file {
            Some(FileEdit::Added | FileEdit::Deleted) if !file.is_binary() => vec![Span {
                old: 0..old.len(),
                new: 0..new.len(),
            }],
            Some(_) => vec![Span {
                old: 0..0,
                new: 0..0,
            }],
            None => piece.spans.clone(),
        };
        let shown = |lines: &[&[u8]]| -> Vec<String> {
            let text = sources.decode(file.path(), &lines[..lines.len().min(SHOWN_LINES)].concat());
            let masked = secrets::mask(&text);
            let shown = masked
                .lines()
                .map(|line| crate::text::shortened(line.trim_end(), SHOWN_WIDTH));
            shown
                .chain((lines.len() > SHOWN_LINES).then(|| "…".to_owned()))
                .collect()
        };
        let edit = |(span, place): (Span, _)| Edit {
            place,
            removed: shown(&old[span.old]),
            added: shown(&new[span.new]),
            whole_file: piece.whole_file.clone(),
        };
        spans
            .into_iter()
            .zip(self.places(index))
            .map(edit)
            .collect()
    }

    /// What `git apply` takes to undo the pieces.
    pub fn patch(&self, undone: &PieceSet) -> Result<Vec<u8>> {
        let mut patch = Vec::new();
        for file in self.files_of(undone) {
            let Restored { path, bytes } = self.restore(file, undone);
            let undoing = FileVersions {
                old_path: self.files[file].new_path.clone(),
                old: self.files[file].new.clone(),
                new_path: path,
                new: bytes,
                is_untracked: false,
            };
            patch.extend(undoing.patch()?);
        }
        Ok(patch)
    }
}

fn follows(last: &Edit, next: &Edit) -> bool {
    let after_last = last.place.end + u32::from(!last.added.is_empty());
    let is_lines = last.whole_file.is_none() && next.whole_file.is_none();
    is_lines && last.place.file == next.place.file && after_last == next.place.line
}
