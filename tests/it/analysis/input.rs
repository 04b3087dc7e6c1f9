//! Spectrum files as other programs write them, and damaged ones.

use std::io::Read;

use faultline::formats::spectrum_file;
use proptest::prelude::*;
use serde_json::json;

use super::shop::{self, SPECTRUM, Shop, assert_holds};
use crate::support::{seeded, write};

#[test]
fn spelling_changes_nothing() {
    let shop = Shop::red();
    let (clean, expected) = (shop.read(SPECTRUM), shop.report(&[]));
    let mut decoyed = shop::tests();
    for test in &mut decoyed {
        test["an_extra"] = json!({"lines": [7], "counts": [7]});
    }
    let spellings = [
        format!("\u{feff}{}", clean.replace('\n', "\r\n\r\n")),
        clean
            .replace(",\"", ", \"")
            .replace("\":", "\": ")
            .replace("1,", "1, "),
        clean.replace(":[", " : [ "),
        clean.trim_end().replace("shop/", "shop\\\\"),
        shop::text(&shop::header(), &decoyed),
    ];
    for spelling in spellings {
        write(shop.path(), SPECTRUM, &spelling);
        assert_eq!(shop.report(&[]), expected, "{spelling}");
    }
}

#[test]
fn a_bad_file_is_refused_with_its_name_and_the_cause() {
    let shop = Shop::red();
    let clean = shop.read(SPECTRUM);
    let faults = [
        (
            clean.replace("\"version\":1", "\"version\":2"),
            "upgrade faultline",
        ),
        (
            clean.replace("[5,7]", "[5,8]"),
            "line 16: `lines` holds index 8",
        ),
        (clean.replace("[5,7]", "[7,5]"), "does not ascend"),
        (clean.replace("[5,7]", "[5]"), "`counts` has 2 entries"),
        (
            clean.replace("\"failed\"", "\"red\""),
            "line 2: unknown variant `red`",
        ),
    ];
    for (text, cause) in faults {
        write(shop.path(), SPECTRUM, text);
        let message = shop.refusal(&["analyze", SPECTRUM]);
        assert_holds(&message, SPECTRUM);
        assert_holds(&message, cause);
    }
    assert_holds(shop.refusal(&["analyze", "absent.jsonl"]), "absent.jsonl");
}

#[test]
fn a_compression_bomb_and_a_cut_off_archive_are_refused() {
    let shop = Shop::red();
    let text = shop.read(SPECTRUM);
    let bomb = zstd::encode_all(
        text.as_bytes().chain(std::io::repeat(b' ').take(1 << 30)),
        1,
    )
    .unwrap();
    let packed = zstd::encode_all(text.as_bytes(), 1).unwrap();
    for (bytes, cause) in [
        (&bomb[..], "4000 times its size"),
        (&packed[..packed.len() - 9], "cannot be read past line"),
    ] {
        write(shop.path(), "run.spectrum.jsonl.zst", bytes);
        assert_holds(shop.refusal(&["analyze", "run.spectrum.jsonl.zst"]), cause);
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_coverage_is_read_back(hits in prop::collection::btree_map(0u32..8, prop_oneof![1u64..300, 1u64..1 << 63], 0..8)) {
        let row = json!({"name": "a", "outcome": "passed", "lines": hits.keys().collect::<Vec<_>>(), "counts": hits.values().collect::<Vec<_>>()});
        let read = spectrum_file::read_from(shop::text(&shop::header(), &[row]).as_bytes()).unwrap();
        prop_assert_eq!(read.tests[0].coverage.hits().collect::<Vec<_>>(), hits.into_iter().collect::<Vec<_>>());
        let mut written = Vec::new();
        spectrum_file::write_to(&read, &mut written).unwrap();
        prop_assert_eq!(spectrum_file::read_from(&written[..]).unwrap(), read);
    }
}
