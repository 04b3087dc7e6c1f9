//! `faultline.toml`.

use super::shop::{self, SPECTRUM, Shop, assert_holds, places, test};
use crate::support::{checkout, write};

#[test]
fn a_version_1_file_sets_everything_and_options_win() {
    let mut tests = shop::tests();
    tests[0] = test("CartTest.discount", "failed", &[0, 1, 2, 3, 4, 5]);
    tests.push(test("CartTest.legacy", "failed", &[0]));
    let shop = Shop::with(&tests);
    let settings = std::fs::read_to_string(checkout("tests/formats/faultline-1.toml")).unwrap();
    for saved in [
        settings.clone(),
        format!("\u{feff}{}", settings.replace('\n', "\r\n")),
    ] {
        write(shop.path(), "faultline.toml", saved);
        let report = shop.report(&[]);
        assert!(
            places(&report["lines"])
                .iter()
                .all(|place| place.starts_with("Cart.java"))
        );
        assert_eq!(report["lines"][1]["failing"], 1);
        assert_eq!(report["tests"][15]["outcome"], "failed");
        assert_holds(&report["headline"], "1 known to be red");
        assert_eq!(
            [&report["ranker"], &report["detector"], &report["cc"]],
            ["dstar", "none", "trim"]
        );
        assert_eq!(report["shown"], 3);
    }
    assert_eq!(shop.report(&["--ranker", "ochiai"])["ranker"], "ochiai");
}

#[test]
fn only_known_failures_leave_nothing_to_rank() {
    let shop = Shop::red();
    write(
        shop.path(),
        "faultline.toml",
        "ignore-tests = ['CartTest#discount']",
    );
    assert_holds(shop.summary(&[]), "no other failed");
}

#[test]
fn code_is_excluded_by_its_path_in_the_repository() {
    let shop = Shop::red();
    write(
        shop.path(),
        "faultline.toml",
        "exclude = ['src/main/java/shop/']",
    );
    assert_holds(shop.summary(&[]), "leave no code to rank");
}

#[test]
fn a_mistake_names_the_file_and_the_key() {
    let shop = Shop::red();
    write(shop.path(), "faultline.toml", "rankr = 'dstar'");
    let message = shop.refusal(&["analyze", SPECTRUM]);
    assert_holds(&message, "faultline.toml");
    assert_holds(&message, "rankr");
}
