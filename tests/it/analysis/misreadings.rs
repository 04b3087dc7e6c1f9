//! Failures that look like something else.

use super::shop::{self, Shop, assert_holds};
use crate::support::{analyze, write};

#[test]
fn a_failure_in_one_shard_counts_though_another_passed() {
    let shop = Shop::red();
    let mut green = shop::tests();
    green[0] = shop::test("CartTest.discount", "passed", &[0]);
    write(
        shop.path(),
        "green.spectrum.jsonl",
        shop::text(&shop::header(), &green),
    );
    let (red, green) = (shop::SPECTRUM, "green.spectrum.jsonl");
    let alone = shop.report(&[]);
    for shards in [[red, green], [green, red]] {
        let report = analyze(shop.path(), &shards);
        assert_eq!(report["totals"], alone["totals"]);
        assert_eq!(report["lines"], alone["lines"]);
        assert_holds(
            &report["notices"],
            "The failure counts: shop.CartTest.discount",
        );
    }
}

#[test]
fn the_cause_of_a_suppressed_exception_is_not_the_failures() {
    let summary = |trace: &str| {
        let mut tests = shop::tests();
        tests[0]["trace"] = trace.into();
        Shop::with(&tests).summary(&[])
    };
    let thrown = "java.lang.NullPointerException\n\tat shop.Cart.total(Cart.java:13)\n";
    let cause = "Caused by: java.net.ConnectException: refused\n\t\t... 1 more\n";
    let suppressed =
        "\tSuppressed: java.io.IOException: two\nlines\n\t\tat shop.Tax.on(Tax.java:6)\n";
    let with_suppressed = format!("{thrown}{suppressed}\t{cause}");
    assert_eq!(summary(&with_suppressed), summary(thrown));
    assert_holds(
        summary(&(with_suppressed + cause)),
        "Check the environment first",
    );
}
