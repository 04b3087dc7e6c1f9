//! The methods of a Java file, by tree-sitter.

use std::ops::RangeInclusive;

use anyhow::{Context, Result};
use tree_sitter::{Node, Parser};

#[derive(Clone, Debug, PartialEq)]
pub struct JavaMethod {
    pub name: String,
    /// The lines that it spans, counted from 1.
    pub lines: RangeInclusive<u32>,
    /// The comment before it, and its code.
    pub text: String,
    /// The names of the methods that it calls.
    pub calls: Vec<String>,
}

/// Methods and constructors, with each before those nested in it. Code that does not parse yields what it can.
pub fn methods(source: &str) -> Result<Vec<JavaMethod>> {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_java::LANGUAGE.into())?;
    let tree = parser.parse(source, None).context("cannot parse Java")?;
    let text = |node: Node| source.get(node.byte_range()).unwrap_or_default();
    let name = |node: Node| node.child_by_field_name("name").map_or("", text).to_owned();
    let mut methods: Vec<JavaMethod> = Vec::new();
    let mut pending: Vec<(Node, Option<usize>)> = vec![(tree.root_node(), None)];
    while let Some((node, mut inside)) = pending.pop() {
        match (node.kind(), inside) {
            ("method_declaration" | "constructor_declaration", _) => {
                let comment = node
                    .prev_sibling()
                    .filter(|before| before.kind().ends_with("comment"));
                inside = Some(methods.len());
                methods.push(JavaMethod {
                    name: name(node),
                    lines: node.start_position().row as u32 + 1
                        ..=node.end_position().row as u32 + 1,
                    text: format!("{} {}", comment.map_or("", text), text(node)),
                    calls: Vec::new(),
                });
            }
            ("method_invocation", Some(method)) => methods[method].calls.push(name(node)),
            _ => {}
        }
        let start = pending.len();
        pending.extend(
            node.named_children(&mut node.walk())
                .map(|child| (child, inside)),
        );
        pending[start..].reverse();
    }
    Ok(methods)
}
