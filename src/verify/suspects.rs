//! Puts the pieces of a change in the order in which they are worth undoing for one failing test.

use std::path::PathBuf;

use rustc_hash::FxHashMap;

use super::RedBuild;
use super::change::text::{self, Syntax};
use super::change::{Piece, PieceSet, Pieces, stem};
use super::rebuild::Rebuilder;
use crate::data::trace::Trace;
use crate::repo::{is_code, is_test_path};

/// Below this weight, a piece is tried only together with the others.
const PLAUSIBLE: f64 = 0.1;

pub struct Suspects {
    /// For each piece. Only their order means anything.
    weights: Vec<f64>,
    /// The pieces in the source of the test itself.
    pub own: PieceSet,
    /// Those that make up the test, if the change adds it. Undoing them would leave nothing to run.
    pub pinned: PieceSet,
}

impl Suspects {
    /// `read` has the files that the test opened.
    pub fn new(
        test: usize,
        read: &[PathBuf],
        build: &RedBuild,
        pieces: &Pieces,
        rebuilder: &Rebuilder,
    ) -> Self {
        let known = &build.spectrum.tests[test];
        let trace = known.trace.as_deref().unwrap_or_default();
        let messages: String = trace
            .lines()
            .filter(|line| !line.trim_start().starts_with("at "))
            .collect();
        let frames = Trace::parse(trace);
        let (own, pinned) = own_pieces(test, build, pieces);
        let run = build.text_run_by(test);
        let mut weights = vec![0.0; pieces.all.len()];
        for (file, versions) in pieces.files.iter().enumerate() {
            let path = versions.path();
            let name = crate::text::file_name(path);
            let is_on_stack = frames.frames().any(|frame| frame.file == Some(name));
            let is_named = text::has_word(messages.as_bytes(), stem(path));
            let file_ran = build
                .lines_of(path)
                .any(|line| known.coverage.position(line).is_some());
            let moved = pieces
                .in_moved_code()
                .filter(|&line| pieces.all[line].file == file);
            for piece in pieces.of_file(file).chain(moved) {
                let described = &pieces.all[piece];
                let lines = build.lines_at(&pieces.places(piece), described.only_deletes());
                let ran: Vec<_> = lines
                    .iter()
                    .filter(|&&line| known.coverage.position(line).is_some())
                    .collect();
                let weight = match () {
                    () if !is_code(path) && rebuilder.was_read(file, read) => 2.0,
                    () if rebuilder.is_plain(file) => 0.001,
                    () if described.is_import => 0.05,
                    () if !ran.is_empty() => {
                        1.0 + 4.0
                            * ran
                                .iter()
                                .filter_map(|line| build.guess.get(line))
                                .sum::<f64>()
                    }
                    () if !lines.is_empty() && !described.only_deletes() => 0.01,
                    () if is_test_path(path) && !is_on_stack && !own.contains(&piece) => 0.03,
                    // From here on it is a constant, an annotation or a signature, which lies on no line that runs.
                    () if is_declared_anew(described)
                        && described
                            .name
                            .as_ref()
                            .is_some_and(|name| text::has_word(run.as_bytes(), name)) =>
                    {
                        2.0
                    }
                    () if described.only_adds() && !described.declares.is_empty() => 0.25,
                    () if file_ran || is_on_stack => 0.7,
                    () => 0.4,
                };
                let is_quoted = |word: &String| {
                    word.len() > 3
                        && !described.old_words.contains(word)
                        && text::has_word(messages.as_bytes(), word)
                };
                let hints = [
                    is_named,
                    is_on_stack && !ran.is_empty(),
                    described.new_words.iter().any(is_quoted),
                ];
                let hinted = weight * (1.0 + hints.iter().filter(|&&hint| hint).count() as f64);
                // A new member does nothing until something calls it, and the call is the smaller piece.
                let is_new_member =
                    described.only_adds() && !described.declares.is_empty() && is_code(path);
                weights[piece] = hinted * if is_new_member { 0.5 } else { 1.0 };
            }
        }
        Self {
            weights,
            own,
            pinned,
        }
    }

    pub fn is_new_test(&self) -> bool {
        !self.pinned.is_empty()
    }

    pub fn is_plausible(&self, hunk: &PieceSet) -> bool {
        self.weight(hunk) >= PLAUSIBLE
    }

    fn weight(&self, hunk: &PieceSet) -> f64 {
        hunk.iter()
            .map(|&piece| self.weights[piece])
            .fold(0.0, f64::max)
    }

    /// The likeliest first.
    pub fn ordered(&self, pieces: &PieceSet) -> Vec<usize> {
        let mut ordered = Vec::from_iter(pieces.iter().copied());
        ordered.sort_by(|&one, &other| self.weights[other].total_cmp(&self.weights[one]));
        ordered
    }

    /// Some of the pieces, joined into their hunks, the likeliest first.
    pub fn hunks(&self, some: &PieceSet, pieces: &Pieces) -> Vec<PieceSet> {
        let (mut hunks, mut places) = (Vec::<PieceSet>::new(), FxHashMap::default());
        for piece in self.ordered(some) {
            let at = *places.entry(pieces.all[piece].hunk).or_insert(hunks.len());
            hunks.resize_with(hunks.len().max(at + 1), PieceSet::new);
            hunks[at].insert(piece);
        }
        hunks
    }
}

/// Whether both sides declare the same name, as when a constant gets another value.
fn is_declared_anew(piece: &Piece) -> bool {
    piece
        .name
        .as_ref()
        .is_some_and(|name| piece.old_words.contains(name))
}

/// The pieces in a test's own source, and those of them that add the test.
pub fn own_pieces(test: usize, build: &RedBuild, pieces: &Pieces) -> (PieceSet, PieceSet) {
    let known = &build.spectrum.tests[test];
    let class_path = known
        .class
        .split('$')
        .next()
        .unwrap_or_default()
        .replace('.', "/");
    let method = known.method_name();
    let (mut own, mut pinned) = (PieceSet::new(), PieceSet::new());
    for (file, versions) in pieces.files.iter().enumerate() {
        let path = versions.path();
        let is_its_class = path
            .rsplit_once('.')
            .is_some_and(|(bare, _)| bare.ends_with(&class_path))
            || (!path.ends_with(".java") && stem(path) == stem(&class_path));
        let may_declare = || {
            is_test_path(path)
                && known
                    .trace
                    .as_ref()
                    .is_some_and(|trace| trace.contains(&format!(".{}.{method}(", stem(path))))
        };
        if !is_code(path) || !(is_its_class || may_declare()) {
            continue;
        }
        own.extend(pieces.of_file(file));
        let span =
            |bytes: &[u8]| text::method_span(&text::rows(bytes, Syntax::of(path, bytes)), method);
        if versions.old_path.is_none() {
            pinned.extend(pieces.of_file(file));
        } else if let (Some(lines), None) = (span(&versions.new), span(&versions.old)) {
            pinned.extend(
                pieces
                    .of_file(file)
                    .filter(|&piece| pieces.all[piece].touches(&lines)),
            );
        }
    }
    (own, pinned)
}
