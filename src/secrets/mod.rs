//! Masks secrets in what tests say. `docs/secrets.md` has the rules, and the agent's `Secrets` does the same in a JVM.

mod rules;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use rustc_hash::FxHashMap;

use self::rules::RULES;

pub const MASK: &str = "***";
/// The least part of a secret that is masked beside an ellipsis, or as one of its lines.
const FRAGMENT: usize = 10;

static KNOWN: LazyLock<Secrets> = LazyLock::new(Secrets::of_this_process);

/// `text` without the secrets of our environment and command line, and without those that their shape gives away.
/// Mask first, and shorten or escape afterwards.
pub fn mask(text: &str) -> Cow<'_, str> {
    KNOWN.mask(text)
}

/// [`mask`] in place.
pub fn mask_in(text: &mut String) {
    if let Cow::Owned(masked) = mask(text) {
        *text = masked;
    }
}

/// Masks the names of tests, and numbers those that would become equal. A digest would let a password be guessed.
#[derive(Default)]
pub struct Names {
    /// By class and masked name, the number of each name that it stands for.
    numbers: FxHashMap<(String, String), FxHashMap<String, usize>>,
}

impl Names {
    pub fn mask<'a>(&mut self, class: &str, name: &'a str) -> Cow<'a, str> {
        let masked = mask(name);
        if !masked.contains(MASK) {
            return masked;
        }
        let alike = self.numbers.entry((class.to_owned(), masked.to_string()));
        let alike = alike.or_default();
        let next = alike.len() + 1;
        match *alike.entry(name.to_owned()).or_insert(next) {
            1 => masked,
            number => format!("{masked} ({number})").into(),
        }
    }

    /// Masks a class and the names of one of its tests in place.
    pub fn mask_in<'a>(
        &mut self,
        class: &mut String,
        names: impl IntoIterator<Item = &'a mut String>,
    ) {
        if let Cow::Owned(masked) = self.mask("", class) {
            *class = masked;
        }
        for name in names {
            if let Cow::Owned(masked) = self.mask(class, name) {
                *name = masked;
            }
        }
    }
}

#[derive(Default)]
struct Secrets {
    values: BTreeSet<String>,
}

impl Secrets {
    fn of_this_process() -> Self {
        let mut secrets = Self::default();
        for (name, value) in std::env::vars_os() {
            secrets.learn(&name.to_string_lossy(), &value.to_string_lossy());
        }
        // The build's command is among them.
        for word in std::env::args_os() {
            let word = word.to_string_lossy();
            secrets.learn("", &word);
            // An option that is a word of its own may have spaces in its value, and no quotes.
            if let Some((name, value)) = word.strip_prefix('-').and_then(|it| it.split_once('=')) {
                secrets.learn(name.strip_prefix(['D', 'P']).unwrap_or(name), value);
            }
        }
        secrets
    }

    /// Any value may hold a secret within it, as `MAVEN_OPTS` and `DATABASE_URL` do.
    fn learn(&mut self, name: &str, value: &str) {
        if RULES.is_secret_name(name) {
            self.add(value);
        }
        for found in RULES.assignment.captures_iter(value.as_bytes()) {
            if RULES.is_secret_name(&String::from_utf8_lossy(&found[1])) {
                self.add(String::from_utf8_lossy(&found[2]).trim_matches(['"', '\'']));
            }
        }
        for shape in RULES.shapes_in(value) {
            self.add(&value[shape]);
        }
    }

    fn add(&mut self, value: &str) {
        let value = value.trim();
        let is_path = || Path::new(value).is_absolute() && Path::new(value).exists();
        if RULES.ordinary_value.is_match(value.as_bytes()) || is_path() {
            return;
        }
        let lines = value.lines().map(str::trim);
        let lines = lines.filter(|line| line.len() >= FRAGMENT);
        self.values.extend(lines.map(str::to_owned));
        self.values.extend([
            value.to_owned(),
            value.replace('\\', r"\\").replace('"', "\\\""),
            value.bytes().map(form_encoded).collect(),
            BASE64_STANDARD_NO_PAD.encode(value),
        ]);
    }

    fn mask<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut spans = self.find(text);
        // JUnit 4 puts brackets around the part of two strings that differs, which may be within a secret.
        if text.contains("expected:<") {
            let places = text.bytes().enumerate().filter(|it| !b"[]".contains(&it.1));
            let places: Vec<_> = places.map(|it| it.0).collect();
            let found = self.find(&text.replace(['[', ']'], ""));
            spans.extend((found.iter()).map(|span| places[span.start]..places[span.end - 1] + 1));
        }
        if spans.is_empty() {
            return text.into();
        }
        spans.sort_by_key(|span| span.start);
        let (mut masked, mut end) = (String::new(), 0);
        for span in spans {
            if span.start > end || masked.is_empty() {
                masked.extend([&text[end..span.start], MASK]);
            }
            end = end.max(span.end);
        }
        masked += &text[end..];
        if masked == text {
            text.into()
        } else {
            masked.into()
        }
    }

    fn find(&self, text: &str) -> Vec<Range<usize>> {
        let mut spans = RULES.shapes_in(text);
        for value in self.values.iter().filter(|value| text.contains(*value)) {
            let is_word = RULES.word.is_match(value.as_bytes());
            let found = text.match_indices(value).map(|it| it.0..it.0 + value.len());
            spans.extend(found.filter(|span| !is_word || stands_alone(text, span)));
        }
        // Assertion libraries shorten long values.
        for mark in ["...", "…"].into_iter().filter(|mark| text.contains(mark)) {
            for (start, _) in text.match_indices(mark) {
                let end = start + mark.len();
                let before = text[..start].char_indices().rev().map(|it| it.0..start);
                let after = text[end..].char_indices();
                let after = after.map(|(at, last)| end..end + at + last.len_utf8());
                spans.extend(self.fragment(text, before));
                spans.extend(self.fragment(text, after));
            }
        }
        spans
    }

    /// The last of these ever longer spans that is part of a secret.
    fn fragment(
        &self,
        text: &str,
        spans: impl Iterator<Item = Range<usize>>,
    ) -> Option<Range<usize>> {
        let is_part = |span: &Range<usize>| {
            (self.values.iter()).any(|value| value.contains(&text[span.clone()]))
        };
        spans.skip(FRAGMENT - 1).take_while(is_part).last()
    }
}

/// Whether it is no part of a longer word, or of a name with dots.
fn stands_alone(text: &str, span: &Range<usize>) -> bool {
    let (before, after) = (&text[..span.start], &text[span.end..]);
    let is_letter = |c: char| c.is_ascii_alphabetic();
    !(before.strip_suffix('.').unwrap_or(before)).ends_with(is_letter)
        && !(after.strip_prefix('.').unwrap_or(after)).starts_with(is_letter)
}

/// As Java's `URLEncoder` writes it.
fn form_encoded(byte: u8) -> String {
    match byte {
        b' ' => "+".to_owned(),
        _ if byte.is_ascii_alphanumeric() || b".-*_".contains(&byte) => char::from(byte).into(),
        _ => format!("%{byte:02X}"),
    }
}
