//! Finds what else must be undone when undoing some pieces breaks the compilation.
//!
//! A third of a real change's hunks do not compile when undone alone, so a blind bisection gets nowhere.

use super::{PieceSet, Pieces, stem, text};
use crate::text::path_ends_with;

#[derive(Clone, Debug, serde::Deserialize)]
pub struct CompileError {
    /// The file's path or the end of it, with `/`.
    pub file: String,
    /// In the version that was compiled.
    pub line: usize,
    pub message: String,
}

/// Where an error lies in the tested version: a changed file, and a line counted from 0.
type Spot = (usize, usize);

impl Pieces {
    /// The further pieces whose undoing is likeliest to mend the errors. Empty if there are none to try.
    pub fn repairs(
        &self,
        undone: &PieceSet,
        pinned: &PieceSet,
        errors: &[CompileError],
    ) -> PieceSet {
        let mut more = PieceSet::new();
        let mut unexplained = Vec::new();
        for error in errors {
            let spot = self.spot(error, undone);
            match self.explain(error, spot, undone) {
                // What a pinned piece needs cannot be undone, and undoing more will not bring it back.
                found if found.iter().any(|piece| pinned.contains(piece)) => {
                    return PieceSet::new();
                }
                found if found.is_empty() => unexplained.extend(spot),
                found => more.extend(found),
            }
        }
        // The errors that are left often go with the others, so guessing is the last resort.
        if more.is_empty() {
            for (file, line) in unexplained {
                let open = self
                    .of_file(file)
                    .filter(|piece| !undone.contains(piece) && !pinned.contains(piece));
                more.extend(open.min_by_key(|&piece| self.distance(piece, line)));
            }
        }
        more
    }

    /// These pieces with those that they need by name: the users of what they add, and what their old text used.
    pub fn with_named(&self, mut undone: PieceSet) -> PieceSet {
        let is_only_in = |declarer: usize, name: &str, is_new: bool| {
            let file = &self.files[self.all[declarer].file];
            !text::has_word(if is_new { &file.old } else { &file.new }, name)
        };
        let needs = |piece: usize, other: usize| {
            let (one, two) = (&self.all[piece], &self.all[other]);
            let is_in_reach = one.file == two.file || !(one.is_import || two.is_import);
            let loses = |name: &String| {
                two.new_words.contains(name)
                    && !two.old_words.contains(name)
                    && is_only_in(piece, name, true)
            };
            let misses =
                |name: &String| one.old_words.contains(name) && is_only_in(other, name, false);
            // In another file, a word can be the same by chance. A member's name is less likely to be than a local's.
            let mut added = one
                .declares
                .iter()
                .filter(|name| one.file == two.file || one.name.as_ref() == Some(name));
            is_in_reach
                && (added.any(loses) || (one.file == two.file && two.declares.iter().any(misses)))
        };
        let mut waiting = Vec::from_iter(undone.iter().copied());
        while let Some(piece) = waiting.pop() {
            for other in self.whole() {
                if !undone.contains(&other) && needs(piece, other) {
                    undone.insert(other);
                    waiting.push(other);
                }
            }
        }
        undone
    }

    fn explain(&self, error: &CompileError, spot: Option<Spot>, undone: &PieceSet) -> Vec<usize> {
        let open = || self.whole().filter(|piece| !undone.contains(piece));
        let is_here = |piece: &usize| spot.is_some_and(|spot| self.all[*piece].file == spot.0);
        let named: Vec<_> = text::words(subject(&error.message).as_bytes())
            .map(String::from_utf8_lossy)
            .collect();
        let declares = |piece: &usize| {
            named
                .iter()
                .any(|word| self.all[*piece].declares.contains(&**word))
        };
        if let Some((_, line)) = spot {
            // New code that uses what has been undone must go too.
            let on_line: Vec<_> = open()
                .filter(is_here)
                .filter(|&piece| self.all[piece].touches(&(line..line + 1)))
                .collect();
            let is_renamed =
                |piece: &usize| self.all[*piece].spans.is_empty() && !self.all[*piece].only_adds();
            let is_restored = undone
                .iter()
                .filter(|piece| is_here(piece) && !is_renamed(piece))
                .any(|&piece| self.distance(piece, line) == 0);
            let on_line: Vec<_> = on_line
                .into_iter()
                .filter(|piece| !is_renamed(piece))
                .collect();
            let misses_old = is_restored && open().any(|piece| declares(&piece));
            if !on_line.is_empty() && !misses_old {
                return on_line;
            }
            // Old code misses a variable, a member or an import.
            let nearest = open()
                .filter(is_here)
                .filter(declares)
                .min_by_key(|&piece| self.distance(piece, line));
            if let Some(nearest) = nearest {
                return vec![nearest];
            }
        }
        let elsewhere: Vec<_> = open()
            .filter(|&piece| !self.all[piece].is_import)
            .filter(declares)
            .collect();
        let is_named =
            |piece: &usize| text::has_word(error.message.as_bytes(), stem(self.path(*piece)));
        match elsewhere.iter().any(is_named) {
            true => elsewhere.into_iter().filter(is_named).collect(),
            false => elsewhere,
        }
    }

    fn distance(&self, piece: usize, line: usize) -> usize {
        let spans = self.all[piece].spans.iter();
        let to = |span: &super::Span| {
            span.new
                .start
                .saturating_sub(line)
                .max((line + 1).saturating_sub(span.new.end.max(span.new.start + 1)))
        };
        spans.map(to).min().unwrap_or(usize::MAX)
    }

    fn spot(&self, error: &CompileError, undone: &PieceSet) -> Option<Spot> {
        let is_it =
            |path: &String| path_ends_with(&error.file, path) || path_ends_with(path, &error.file);
        let file = (self.files.iter())
            .position(|file| file.new_path.iter().chain(&file.old_path).any(is_it))?;
        let mut line = error.line.saturating_sub(1);
        for span in self.undone_spans(file, undone) {
            if line < span.new.start {
                break;
            }
            if line < span.new.start + span.old.len() {
                return Some((file, span.new.start));
            }
            line = line + span.new.len() - span.old.len();
        }
        Some((file, line))
    }
}

/// The part of a message that names what is missing, without javac's account of where it looked.
fn subject(message: &str) -> &str {
    let Some((_, symbol)) = message.split_once("symbol:") else {
        return message.lines().next().unwrap_or_default();
    };
    symbol.split(['(', '\n']).next().unwrap_or_default()
}
