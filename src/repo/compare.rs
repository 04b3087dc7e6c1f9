//! Compares two versions of a file, leaving out changes of white space that cannot change what it does.

use std::sync::LazyLock;

use anyhow::Result;
use git2::{DiffOptions, Patch};
use regex::{Captures, Regex};

use super::is_code;
use crate::data::Hunk;

/// Comments, in which a quote starts nothing; text blocks; and literals of one line.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"//.*|(?s:/\*.*?\*/)|((?s:"""(?:\\.|[^\\])*?"""|'''.*?'''))|("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')"#;
    Regex::new(pattern).expect("the pattern is a literal")
});

/// Re-indenting a block or changing line ends cannot break a build, and would bury the edit that did.
pub fn hunks(path: &str, old: &str, new: &str) -> Result<Vec<Hunk>> {
    let has_literals = is_code(path) || path.ends_with(".gradle") || path.ends_with(".kts");
    let comparable = |text: &str| {
        let text: String = text.lines().flat_map(|line| [line, "\n"]).collect();
        match has_literals {
            true => with_visible_literals(&text),
            false => text,
        }
    };
    let (old, new) = (comparable(old), comparable(new));
    let mut options = DiffOptions::new();
    (options.context_lines(0).force_text(true))
        .ignore_whitespace_change(has_literals || path.ends_with(".xml"));
    let patch = Patch::from_buffers(
        old.as_bytes(),
        None,
        new.as_bytes(),
        None,
        Some(&mut options),
    )?;
    let hunk = |at| {
        let (hunk, _) = patch.hunk(at)?;
        Ok(Hunk {
            // An empty range names the line before it.
            start: hunk.new_start() + u32::from(hunk.new_lines() == 0),
            added: hunk.new_lines(),
            removed: hunk.old_lines(),
        })
    };
    (0..patch.num_hunks()).map(hunk).collect()
}

/// Where a line of the old version is in the new one, and whether it was rewritten or deleted.
pub fn follow(hunks: &[Hunk], mut number: u32) -> (u32, bool) {
    for hunk in hunks {
        match number.checked_sub(hunk.start) {
            None => break,
            Some(offset) if offset < hunk.removed => {
                return (hunk.start + offset.min(hunk.added.saturating_sub(1)), true);
            }
            Some(_) => number = (number - hunk.removed).saturating_add(hunk.added),
        }
    }
    (number, false)
}

/// Replaces the white space that is part of a string's value with characters that a comparison does not skip.
fn with_visible_literals(source: &str) -> String {
    let visible = |text: &str| text.replace(' ', "\u{1}").replace('\t', "\u{2}");
    let token = |found: &Captures| match (found.get(1), found.get(2)) {
        (Some(block), _) => {
            // The compiler strips the indentation that all lines of a text block share, and spaces at their ends.
            let lines = block.as_str().lines().map(str::trim_end);
            let indentation = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
            let body = lines.clone().skip(1).filter(|line| !line.is_empty());
            let shared = body.map(indentation).min().unwrap_or(0);
            let lines = lines.map(|line| visible(&line[shared.min(indentation(line))..]));
            lines.collect::<Vec<_>>().join("\n")
        }
        (_, Some(literal)) => visible(literal.as_str()),
        _ => found[0].to_owned(),
    };
    TOKEN.replace_all(source, token).into_owned()
}
