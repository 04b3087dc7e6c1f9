//! `faultline export`.

use serde_json::{Value, json};

use super::shop::{CART, SPECTRUM, Shop, TAX, assert_holds};
use crate::support::{analyze, checkout, commit_all, faultline, output_with};

fn export(shop: &Shop, arguments: &[&str]) {
    output_with(0, faultline(shop.path()).arg("export").args(arguments));
}

#[test]
fn a_compressed_export_gives_the_same_report() {
    let shop = Shop::red();
    export(&shop, &[SPECTRUM, "--to", "copy.spectrum.jsonl.zst"]);
    assert_eq!(
        analyze(shop.path(), &["copy.spectrum.jsonl.zst"]),
        shop.report(&[])
    );
}

#[test]
fn a_version_1_spectrum_opens_whole() {
    let (shop, sample) = (
        Shop::red(),
        checkout("tests/formats/version-1.spectrum.jsonl"),
    );
    export(
        &shop,
        &[sample.to_str().unwrap(), "--to", "copy.spectrum.jsonl"],
    );
    let sample = std::fs::read_to_string(sample).unwrap();
    assert!(shop.read("copy.spectrum.jsonl").lines().eq(sample.lines()));
}

fn entry_fixed_by(from: &str, to: &str) -> (Shop, Value) {
    let shop = Shop::red().committed();
    shop.edit(CART, from, to);
    commit_all(shop.path());
    export(
        &shop,
        &[
            SPECTRUM,
            "--fixed-by",
            "HEAD",
            "--project",
            "shop",
            "--to",
            "corpus/shop-1",
        ],
    );
    let truth = serde_json::from_str(&shop.read("corpus/shop-1/truth.json")).unwrap();
    (shop, truth)
}

#[test]
fn a_fix_becomes_a_corpus_entry_with_the_source_from_before_it() {
    let (shop, truth) = entry_fixed_by("+= discount", "-= discount");
    assert_eq!(
        truth["faulty"],
        json!([{"file": "shop/Cart.java", "line": 13}])
    );
    assert_eq!([&truth["bug"], &truth["project"]], ["shop-1", "shop"]);
    assert_eq!(truth["omission"], false);
    assert_eq!(truth["relevant_test_classes"], json!(["shop.CartTest"]));
    assert_holds(
        shop.read("corpus/shop-1/source/shop/Cart.java"),
        "+= discount",
    );
    assert_holds(
        shop.read("corpus/shop-1/source/shop/CartTest.java"),
        "void discount",
    );
}

#[test]
fn a_fix_that_only_adds_code_blames_the_next_line() {
    let (_, truth) = entry_fixed_by(
        "        return total;",
        "        total = 8;\n        return total;",
    );
    assert_eq!(
        (&truth["faulty"][0]["line"], &truth["omission"]),
        (&json!(15), &json!(true))
    );
}

#[test]
fn a_commit_that_cannot_be_the_fix_is_refused() {
    let shop = Shop::red().committed();
    shop.edit(TAX, "70", "7");
    commit_all(shop.path());
    let message = shop.refusal(&["export", SPECTRUM, "--fixed-by", "HEAD", "--to", "entry"]);
    assert_holds(message, "changes no code that a failing test ran");
    assert!(!shop.path().join("entry").exists());
}
