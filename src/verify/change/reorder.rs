//! Takes the moving of methods out of a change. It alters nothing, and a diff of lines would show it as the deletion
//! of one method and the addition of another, with any slip inside hidden among them.

use tree_sitter::{Node, Parser};

/// Fields and initialisers are not among these, since their order decides what runs first.
const MOVABLE: [&str; 6] = [
    "method_declaration",
    "constructor_declaration",
    "class_declaration",
    "interface_declaration",
    "enum_declaration",
    "record_declaration",
];
/// Classes are not nested deeper than this in code that people write.
const MAX_DEPTH: usize = 16;

/// The old Java source with its methods and classes in the order that they have in the new.
pub fn in_new_order(old: &[u8], new: &[u8]) -> Option<Vec<u8>> {
    let mut parser = Parser::new();
    parser
        .set_language(&tree_sitter_java::LANGUAGE.into())
        .ok()?;
    let trees = [parser.parse(old, None)?, parser.parse(new, None)?];
    let [old_root, new_root] = trees.each_ref().map(|tree| tree.root_node());
    if old_root.has_error() || new_root.has_error() {
        return None;
    }
    let mut reordered = old[..old_root.start_byte()].to_vec();
    reorder((old_root, old), (new_root, new), 0, &mut reordered);
    reordered.extend(&old[old_root.end_byte()..]);
    Some(reordered)
}

/// A node with the source that it is in.
type Located<'a> = (Node<'a>, &'a [u8]);

/// Writes `old`, with the members that `new` has too dealt out again among the places that they took.
fn reorder(old: Located, new: Located, depth: usize, out: &mut Vec<u8>) {
    let (mut olds, news) = (members(old.0), members(new.0));
    let mut pairs = vec![None; news.len()];
    for is_exact in [true, false] {
        let mut keys: Vec<_> = olds
            .iter()
            .map(|&member| key((member, old.1), is_exact))
            .collect();
        for (pair, &member) in pairs.iter_mut().zip(&news).filter(|pair| pair.0.is_none()) {
            let wanted = key((member, new.1), is_exact);
            if let Some(at) = keys.iter().position(|key| *key == wanted) {
                keys.remove(at);
                *pair = Some((olds.remove(at), member));
            }
        }
    }
    let pairs: Vec<_> = pairs.into_iter().flatten().collect();
    let mut places: Vec<_> = pairs.iter().map(|pair| pair.0.byte_range()).collect();
    places.sort_by_key(|place| place.start);
    let mut done = old.0.start_byte();
    for (place, (old_member, new_member)) in places.into_iter().zip(pairs) {
        out.extend(&old.1[done..place.start]);
        match depth < MAX_DEPTH && !MOVABLE[..2].contains(&old_member.kind()) {
            true => reorder((old_member, old.1), (new_member, new.1), depth + 1, out),
            false => out.extend(&old.1[old_member.byte_range()]),
        }
        done = place.end;
    }
    out.extend(&old.1[done..old.0.end_byte()]);
}

fn members(owner: Node) -> Vec<Node> {
    let mut body = owner.child_by_field_name("body").unwrap_or(owner);
    let after_constants = |child: &Node| child.kind() == "enum_body_declarations";
    body = body
        .children(&mut body.walk())
        .find(after_constants)
        .unwrap_or(body);
    body.children(&mut body.walk())
        .filter(|child| MOVABLE.contains(&child.kind()))
        .collect()
}

/// The name, and if it is to be exact, the types of the parameters.
fn key((member, source): Located<'_>, is_exact: bool) -> Vec<&[u8]> {
    let text =
        |node: Node, field: &str| Some(&source[node.child_by_field_name(field)?.byte_range()]);
    let mut key = Vec::from_iter(text(member, "name"));
    if let Some(list) = member
        .child_by_field_name("parameters")
        .filter(|_| is_exact)
    {
        key.extend(
            list.named_children(&mut list.walk())
                .filter_map(|parameter| text(parameter, "type")),
        );
    }
    key
}
