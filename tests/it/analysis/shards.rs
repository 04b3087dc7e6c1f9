//! A run that was split over machines.

use super::shop::{self, Shop, assert_holds};
use crate::support::{analyze, write};

fn split() -> Shop {
    let (shop, tests) = (Shop::red(), shop::tests());
    write(
        shop.path(),
        "shards/1.spectrum.jsonl",
        shop::text(&shop::header(), &tests[..6]),
    );
    write(
        shop.path(),
        "shards/2.spectrum.jsonl",
        shop::text(&shop::header(), &tests[6..]),
    );
    shop
}

#[test]
fn shards_rank_as_the_whole_and_a_repeated_one_counts_once() {
    let shop = split();
    let whole = shop.report(&[]);
    assert_eq!(analyze(shop.path(), &["shards"]), whole);
    write(
        shop.path(),
        "shards/3.spectrum.jsonl",
        shop.read("shards/1.spectrum.jsonl"),
    );
    assert_eq!(analyze(shop.path(), &["shards"]), whole);
}

#[test]
fn shards_that_repeat_a_header_with_lines_out_of_order_are_each_sorted() {
    let shop = split();
    let swap = |path| shop.edit(path, "[7,11,12,13,15,", "[7,15,12,13,11,");
    swap("shards/1.spectrum.jsonl");
    swap("shards/2.spectrum.jsonl");
    let whole = shop::text(&shop::header(), &shop::tests());
    write(shop.path(), "whole.spectrum.jsonl", whole);
    let unswapped = analyze(shop.path(), &["whole.spectrum.jsonl"]);
    swap("whole.spectrum.jsonl");
    let swapped = analyze(shop.path(), &["whole.spectrum.jsonl"]);
    assert_ne!(swapped, unswapped);
    assert_eq!(analyze(shop.path(), &["shards"]), swapped);
}

#[test]
fn shards_of_different_code_are_refused_by_name() {
    let shop = split();
    shop.edit("shards/2.spectrum.jsonl", "13,15", "13,16");
    let message = shop.refusal(&["analyze", "shards"]);
    for part in [
        "1.spectrum.jsonl",
        "2.spectrum.jsonl",
        "shop/Cart.java differs",
    ] {
        assert_holds(&message, part);
    }
}
