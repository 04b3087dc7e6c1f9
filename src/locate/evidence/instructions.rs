//! What a line does, and what sort of method holds it.

use super::Kind::{Instructions, Methods};
use super::{Scene, Table, log, log_count};
use crate::data::ops;

const OPS: [(&str, u16); 12] = [
    ("branch", ops::BRANCH),
    ("return_value", ops::RETURN_VALUE),
    ("return_void", ops::RETURN_VOID),
    ("throw", ops::THROW),
    ("invoke", ops::INVOKE),
    ("new", ops::NEW),
    ("arithmetic", ops::ARITHMETIC),
    ("field_store", ops::FIELD_STORE),
    ("local_store", ops::LOCAL_STORE),
    ("array_access", ops::ARRAY_ACCESS),
    ("constant", ops::CONSTANT),
    ("conversion", ops::CONVERSION),
];

pub fn add(scene: &Scene, table: &mut Table) {
    let line = |c: usize| scene.case.line(c);
    for (name, bit) in OPS {
        table.add(&format!("op_{name}"), Instructions, |c| {
            line(c).ops & bit != 0
        });
    }
    table.add("size", Instructions, |c| log(line(c).size.min(64)));
    table.add("op_kinds", Instructions, |c| line(c).ops.count_ones());
    table.add("op_none", Instructions, |c| line(c).ops == 0);
    let exits = ops::RETURN_VALUE | ops::RETURN_VOID;
    for (side, offset) in [("previous", -1), ("next", 1)] {
        for (name, bits) in [
            ("branch", ops::BRANCH),
            ("throw", ops::THROW),
            ("return", exits),
        ] {
            table.add(&format!("{side}_op_{name}"), Instructions, |c| {
                scene.beside(c, offset).is_some_and(|b| b.0.ops & bits != 0)
            });
        }
        table.add(&format!("{side}_same_ops"), Instructions, |c| {
            let same =
                |other: &crate::data::Line| (other.ops, other.size) == (line(c).ops, line(c).size);
            scene.beside(c, offset).is_some_and(|beside| same(beside.0))
        });
    }
    let (methods, both) = (&scene.methods, Instructions | Methods);
    let size = |c: usize| log(line(c).size.min(64));
    let largest = methods.max(size);
    table.add("size_below_largest", both, |c| largest(c) - size(c));
    for (name, bit) in [("branch", ops::BRANCH), ("arithmetic", ops::ARITHMETIC)] {
        let count = |method: &[usize]| method.iter().filter(|&&c| line(c).ops & bit != 0).count();
        let counts = methods.each(|method| log_count(count(method)));
        table.add(&format!("method_op_{name}"), both, counts);
    }
    add_method_sort(scene, table);
}

fn add_method_sort(scene: &Scene, table: &mut Table) {
    let method = |c: usize| scene.case.program().method_of(scene.case.matrix.lines[c]);
    let name = |c: usize| method(c).name.as_deref().unwrap_or_default();
    let class = |c: usize| method(c).class.as_deref().unwrap_or_default();
    table.add("constructor", Methods, |c| name(c) == "<init>");
    table.add("initialiser", Methods, |c| name(c) == "<clinit>");
    table.add("accessor", Methods, |c| name(c).starts_with("access$"));
    table.add("getter", Methods, |c| name(c).starts_with("get"));
    table.add("nested_class", Methods, |c| class(c).contains('$'));
    table.add("exception_class", Methods, |c| {
        class(c).contains("Exception")
    });
    // Descriptors come with the bytecode.
    let both = Instructions | Methods;
    let descriptor = |c: usize| method(c).descriptor.as_deref().unwrap_or_default();
    let sorts = [
        ("no_parameters", "()"),
        ("returns_nothing", ")V"),
        ("returns_boolean", ")Z"),
        ("handles_text", "Ljava/lang/String;"),
    ];
    for (name, mark) in sorts {
        let has_mark = scene
            .methods
            .each(|method| descriptor(method[0]).contains(mark));
        table.add(name, both, has_mark);
    }
}
