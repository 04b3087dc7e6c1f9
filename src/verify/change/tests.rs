//! Splitting and undoing, on written examples and on random edits.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{CompileError, PieceSet, Pieces};
use crate::repo::FileVersions;

fn file(path: &str, old: &str, new: &str) -> FileVersions {
    FileVersions {
        old_path: Some(path.to_owned()),
        new_path: Some(path.to_owned()),
        old: old.into(),
        new: new.into(),
        is_untracked: false,
    }
}

fn java(old: &str, new: &str) -> Pieces {
    Pieces::new(vec![file("src/A.java", old, new)]).unwrap()
}

fn lines(pieces: &Pieces) -> Vec<Vec<(u32, u32)>> {
    let of = |piece| {
        pieces
            .places(piece)
            .iter()
            .map(|place| (place.line, place.end))
            .collect()
    };
    pieces.whole().map(of).collect()
}

fn undone(pieces: &Pieces, some: impl IntoIterator<Item = usize>) -> String {
    String::from_utf8(pieces.restore(0, &PieceSet::from_iter(some)).bytes).unwrap()
}

#[test]
fn comments_and_layout_are_no_pieces_but_white_space_in_a_string_is() {
    let old = "class A {\n  int f() { return g(1, 2); }\n  String s = \"a b\";\n}\n";
    let new = "/** New. */\nclass A {\n  int f() {\n    return g(1, /* x */\n      2); // y\n  }\n  String s = \"a b\";\n}\n";
    assert_eq!(java(old, new).all.len(), 0);
    assert_eq!(lines(&java(old, &old.replace("a b", "a  b"))), [[(3, 3)]]);
}

#[test]
fn a_hunk_is_split_into_statements_and_brackets_stay_together() {
    let old = "class A {\nvoid f() {\nint total = price * count;\nsend(total, false);\n}\n}\n";
    let new = "class A {\nvoid f() {\ntry {\nlong total = price * count;\nlog(total);\nsend(total, true);\n} finally {\nclose();\n}\n}\n}\n";
    let pieces = java(old, new);
    assert_eq!(
        lines(&pieces),
        [
            vec![(3, 3), (7, 9)],
            vec![(4, 4)],
            vec![(5, 5)],
            vec![(6, 6)]
        ]
    );
    assert_eq!(undone(&pieces, [3]), new.replace("true", "false"));
    assert_eq!(undone(&pieces, 0..4), old);
}

#[test]
fn a_test_that_is_added_before_another_keeps_its_annotation() {
    let test = |name: &str| format!("@Test\nvoid {name}() {{\ncheck({name});\n}}\n");
    let class = |names: &[&str]| {
        format!(
            "class A {{\n{}}}\n",
            names.iter().map(|name| test(name)).collect::<String>()
        )
    };
    let pieces = java(&class(&["a", "d"]), &class(&["a", "b", "c", "d"]));
    assert_eq!(undone(&pieces, [0]), class(&["a", "c", "d"]));
    assert_eq!(undone(&pieces, [1]), class(&["a", "b", "d"]));
}

#[test]
fn a_slip_in_a_method_that_moved_is_the_only_piece() {
    let class =
        |methods: [&str; 3]| format!("class A {{\nenum B {{ X;\n{}}}\n}}\n", methods.concat());
    let (one, two) = (
        "int f(int a) {\nreturn a;\n}\n",
        "int f(long a) {\nreturn 2;\n}\n",
    );
    let (right, wrong) = ("void g() {\nh(1);\n}\n", "void g() {\nh(0);\n}\n");
    let pieces = java(&class([one, two, right]), &class([wrong, two, one]));
    assert_eq!(lines(&pieces), [[(4, 4)]]);
    assert_eq!(undone(&pieces, [0]), class([right, two, one]));
}

#[test]
fn a_line_that_was_edited_as_it_moved_to_another_class_can_be_put_back_there() {
    let body = |sign: &str| {
        format!(
            "int net = price(item);\n  int gross = net {sign} tax(net);\nreturn round(gross);\n"
        )
    };
    let caller = |body: &str| format!("class A {{\nint f() {{\n{body}}}\n}}\n");
    let extracted = |sign| format!("class B {{\nstatic int g() {{\n{}}}\n}}\n", body(sign));
    let added = FileVersions {
        old_path: None,
        ..file("B.java", "", &extracted("-"))
    };
    let pieces = Pieces::new(vec![
        added,
        file("A.java", &caller(&body("+")), &caller("return B.g();\n")),
    ])
    .unwrap();
    assert_eq!(pieces.in_moved_code().len(), 1);
    assert_eq!(undone(&pieces, pieces.in_moved_code()), extracted("+"));
}

#[test]
fn a_deletion_stays_with_the_line_after_it_and_its_import_displaces_no_other() {
    let old = "import a.NotBlank;\nclass A {\nint id;\n\n@NotBlank\n@Valid\nString title;\n}\n";
    let new = "import a.Size;\nclass A {\nint id;\n\nString title;\n}\n";
    let pieces = java(old, new);
    assert_eq!(lines(&pieces), [[(1, 1)], [(1, 1)], [(5, 5)]]);
    assert_eq!(
        undone(&pieces, [0, 2]),
        old.replace("class", "import a.Size;\nclass")
    );
}

#[test]
fn old_lines_take_the_line_ends_of_the_checkout() {
    let pieces = Pieces::new(vec![file(
        "a.properties",
        "a=1\nb=2\nc=3",
        "a=1\r\nb=5\r\nc=3",
    )])
    .unwrap();
    assert_eq!(lines(&pieces), [[(2, 2)]]);
    assert_eq!(undone(&pieces, [0]), "a=1\r\nb=2\r\nc=3");
}

#[test]
fn an_error_leads_to_the_declaration_or_to_the_new_code_that_uses_it() {
    let old = "import a.List;\nclass A {\nint x;\nList f() {\nreturn null; }\n}\n";
    let new =
        "class A {\nint x;\nObject f() {\nreturn null; }\nint y;\nint g() {\nreturn y; }\n}\n";
    let pieces = java(old, new);
    let repairs = |undone: usize, pinned: &[usize], line, name: &str| {
        let message = format!("cannot find symbol\n  symbol: class {name}\n  location: class A");
        let error = CompileError {
            file: "/copy/src/A.java".to_owned(),
            line,
            message,
        };
        Vec::from_iter(pieces.repairs(
            &PieceSet::from([undone]),
            &pinned.iter().copied().collect(),
            &[error],
        ))
    };
    assert_eq!(repairs(1, &[], 3, "List"), [0]);
    assert_eq!(repairs(2, &[], 6, "y"), [3]);
    assert_eq!(repairs(2, &[3], 6, "y"), [0; 0]);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn undoing_every_piece_gives_the_old_text_and_none_the_new(
        old in prop::collection::vec(0..8_usize, 0..25),
        new in prop::collection::vec(0..8_usize, 0..25),
        path in prop::sample::select(vec!["A.java", "A.kt", "a.xml", "a.txt"]),
    ) {
        const LINES: [&str; 8] = ["if (a) {\n", "}\n", "f(a, b);\n", "f(a, c);\n", "@Test\n", "g(x,\n", "y);\n", "} else {\n"];
        let text = |lines: &[usize]| lines.iter().map(|&line| LINES[line]).collect::<String>();
        let pieces = Pieces::new(vec![file(path, &text(&old), &text(&new))]).unwrap();
        prop_assert_eq!(undone(&pieces, pieces.whole()), text(&old));
        prop_assert_eq!(undone(&pieces, []), text(&new));
    }

    #[test]
    fn blank_lines_and_comments_never_disturb_the_order_of_what_comes_back(
        old in prop::collection::vec(0..7_usize, 0..20),
        new in prop::collection::vec(0..7_usize, 0..20),
    ) {
        const LINES: [&str; 7] = ["\n", "/* c\n*/\n", "f(a);\n", "f(b);\n", "g();\n", "import a.B;\n", "import a.C;\n"];
        let text = |lines: &[usize]| lines.iter().map(|&line| LINES[line]).collect::<String>();
        let code = |text: &str| text.replace("/* c\n*/", "").replace('\n', "");
        let pieces = java(&text(&old), &text(&new));
        prop_assert_eq!(code(&undone(&pieces, pieces.whole())), code(&text(&old)));
    }

    #[test]
    fn any_bytes_can_be_split_and_undone(old in "[a(){}\"'/*\\\\;\r\n é]{0,60}", new in "[a(){}\"'/*\\\\;\r\n é]{0,60}") {
        let pieces = java(&old, &new);
        for piece in 0..pieces.all.len() {
            prop_assert_ne!(&undone(&pieces, [piece]), &new);
            prop_assert!(!pieces.edits(&[PieceSet::from([piece])], &Default::default()).is_empty());
        }
    }
}
