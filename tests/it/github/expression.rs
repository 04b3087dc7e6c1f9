//! As much of GitHub's `${{ }}` language as our steps use.

use regex::{Captures, Regex};
use serde_json::Value;

pub fn expand(template: &Value, contexts: &Value) -> String {
    let expression = Regex::new(r"\$\{\{ (.*?) \}\}").unwrap();
    let template = as_text(template);
    expression
        .replace_all(&template, |found: &Captures| evaluate(&found[1], contexts))
        .into_owned()
}

pub fn holds(condition: &str, contexts: &Value) -> bool {
    condition.split(" && ").all(
        |comparison| match comparison.split(' ').collect::<Vec<_>>()[..] {
            [left, operator @ ("==" | "!="), right] => {
                let right = match right.starts_with(char::is_alphabetic) {
                    true => evaluate(right, contexts),
                    false => right.trim_matches('\'').to_owned(),
                };
                (evaluate(left, contexts) == right) == (operator == "==")
            }
            _ => panic!("cannot evaluate {comparison}"),
        },
    )
}

fn evaluate(expression: &str, contexts: &Value) -> String {
    match expression {
        "toJSON(matrix)" => format!("{:#}", contexts["matrix"]),
        path => as_text(path.split('.').fold(contexts, |value, key| &value[key])),
    }
}

fn as_text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
