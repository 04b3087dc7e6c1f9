//! What counts as a secret. The rules are written once, as constants of the agent, and read from its source.

use std::sync::{LazyLock, OnceLock};

use heck::ToShoutySnakeCase;
use regex::bytes::{Regex, RegexBuilder};

const SOURCE: &str =
    include_str!("../../agent/src/main/java/faultline/agent/hook/SecretRules.java");

pub static RULES: LazyLock<Rules> = LazyLock::new(Rules::read);

pub struct Rules {
    secret_name: Regex,
    plain_name: Regex,
    pub ordinary_value: Regex,
    pub word: Regex,
    pub assignment: Regex,
    /// Finds the hint of any shape. Most text has none.
    hints: Regex,
    shapes: Vec<Shape>,
}

struct Shape {
    hint: String,
    pattern: String,
    compiled: OnceLock<Regex>,
}

impl Rules {
    fn read() -> Self {
        let constant = |name| compile(&literals(name).concat());
        let shape = |[hint, pattern]: &[String; 2]| Shape {
            hint: hint.clone(),
            pattern: pattern.clone(),
            compiled: OnceLock::new(),
        };
        let shapes: Vec<_> = literals("SHAPES").as_chunks().0.iter().map(shape).collect();
        let hints: Vec<_> = shapes.iter().map(|it| regex::escape(&it.hint)).collect();
        Self {
            secret_name: constant("SECRET_NAME"),
            plain_name: constant("PLAIN_NAME"),
            ordinary_value: constant("ORDINARY_VALUE"),
            word: constant("WORD"),
            assignment: constant("ASSIGNMENT"),
            hints: compile(&format!("(?i){}", hints.join("|"))),
            shapes,
        }
    }

    pub fn is_secret_name(&self, name: &str) -> bool {
        let name = name.to_shouty_snake_case();
        self.secret_name.is_match(name.as_bytes()) && !self.plain_name.is_match(name.as_bytes())
    }

    /// Where `text` has a secret that is known by its shape alone.
    pub fn shapes_in(&self, text: &str) -> Vec<std::ops::Range<usize>> {
        if !self.hints.is_match(text.as_bytes()) {
            return Vec::new();
        }
        let lower = text.to_ascii_lowercase();
        (self.shapes.iter())
            .filter(|shape| lower.contains(&shape.hint))
            .map(|shape| shape.compiled.get_or_init(|| compile(&shape.pattern)))
            .flat_map(|pattern| pattern.captures_iter(text.as_bytes()))
            .filter_map(|found| Some(found.get(1)?.range()))
            .collect()
    }
}

/// With ASCII classes, as Java's are.
fn compile(pattern: &str) -> Regex {
    let compiled = RegexBuilder::new(pattern).unicode(false).build();
    compiled.expect("the rules keep to patterns that both languages know")
}

/// The string literals of one constant, whose escapes are also JSON's.
fn literals(name: &str) -> Vec<String> {
    let declared = SOURCE.split_once(&format!(" {name} = "));
    let mut rest = declared.expect("the agent declares it").1;
    let mut literals = Vec::new();
    while let Some(at) = rest
        .find(['"', ';'])
        .filter(|&at| rest[at..].starts_with('"'))
    {
        let mut stream = serde_json::Deserializer::from_str(&rest[at..]).into_iter::<String>();
        literals.extend(stream.next().map(|it| it.expect("it is a plain literal")));
        rest = &rest[at + stream.byte_offset()..];
    }
    literals
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shape_compiles_and_has_one_group() {
        assert!(RULES.shapes.len() > 20);
        for shape in &RULES.shapes {
            assert_eq!(compile(&shape.pattern).captures_len(), 2, "{}", shape.hint);
        }
    }
}
