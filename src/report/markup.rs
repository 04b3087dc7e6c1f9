//! Puts users' text into Markdown so that it stays text.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::text;

const ESCAPED_IN_ADDRESS: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'/')
    .remove(b':')
    .remove(b'?')
    .remove(b'#')
    .remove(b'&')
    .remove(b'=')
    .remove(b'%');

/// Lines as a code block, with a fence that none of them can close.
pub fn fenced(language: &str, lines: impl IntoIterator<Item = String>) -> String {
    let text = text::inert(&Vec::from_iter(lines).join("\n"));
    let fence = "`".repeat(longest_backticks(&text).max(2) + 1);
    format!("{fence}{language}\n{text}\n{fence}")
}

/// A row of a table, from cells that are Markdown already.
pub fn row<const N: usize>(cells: [String; N]) -> String {
    // Renderers disagree on a backslash before an escaped bar, so the two are kept apart.
    let cells = cells.map(|cell| cell.replace("\\|", "\\ |").replace('|', "\\|"));
    format!("| {} |", cells.join(" | "))
}

fn longest_backticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

/// Text as a code span, inside which GitHub acts on no markup, mention or reference.
pub fn code(text: &str, width: usize) -> String {
    let text = text::inert(&text::one_line(text, width));
    let longest_run = longest_backticks(&text);
    match longest_run {
        _ if text.is_empty() => String::new(),
        0 => format!("`{text}`"),
        _ => format!(
            "{fence} {text} {fence}",
            fence = "`".repeat(longest_run + 1)
        ),
    }
}

/// A sentence of ours that may quote the user's text. Backticks in pairs stay code.
pub fn prose(text: &str, width: usize) -> String {
    let text = text::inert(&text::one_line(text, width));
    let pieces: Vec<_> = text.split('`').collect();
    // Spans with nothing between them would run together into other spans.
    let is_paired = pieces.len() % 2 == 1 && !text.contains("``") && !text.contains("` `");
    if !is_paired {
        return escaped(&text);
    }
    let piece = |(at, piece): (usize, &&str)| {
        if at % 2 == 1 {
            code(piece, width)
        } else {
            escaped(piece)
        }
    };
    pieces.iter().enumerate().map(piece).collect()
}

fn escaped(text: &str) -> String {
    const ZERO_WIDTH_SPACE: &str = "&#8203;";
    let mut escaped = String::new();
    for (at, character) in text.char_indices() {
        match character {
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            // GitHub finds mentions, references and addresses after it has undone escapes.
            '@' => escaped.extend(["@", ZERO_WIDTH_SPACE]),
            '#' => escaped.extend(["\\#", ZERO_WIDTH_SPACE]),
            ':' if text[at..].starts_with("://") => escaped.extend([ZERO_WIDTH_SPACE, ":"]),
            '.' if text[..at].ends_with("www") => escaped.extend([ZERO_WIDTH_SPACE, "."]),
            '\\' | '`' | '*' | '_' | '[' | ']' | '~' | '$' => escaped.extend(['\\', character]),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// A URL that cannot end its link early.
pub fn address(url: &str) -> String {
    utf8_percent_encode(url, ESCAPED_IN_ADDRESS).to_string()
}
