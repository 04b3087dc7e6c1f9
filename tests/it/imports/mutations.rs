//! The fuzzer's checks on a seeded sample of damaged files.

#[path = "../../../fuzz/targets.rs"]
mod targets;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::TestRunner;

use crate::support::{checkout, seeded};

const INSERTIONS: [&[u8]; 12] = [
    b"",
    b"0",
    b"4294967295",
    b"99999999999999999999",
    b"-",
    b",",
    b"\n",
    b"\"",
    b"<",
    b"/>",
    b"\xc3\xa9",
    b"\xff\xff\xff\xff\x7f",
];

#[test]
fn no_parser_panics_or_yields_a_broken_spectrum() {
    let seeds = checkout("fuzz/seeds").read_dir().unwrap().flatten();
    let seeds = seeds.map(|seed| (seed.file_name().into_string().unwrap(), seed.path()));
    let recording = (
        "recording".to_owned(),
        checkout("tests/formats/version-1.recording"),
    );
    for (target, seed) in seeds.chain([recording]) {
        let bytes = std::fs::read(seed).unwrap();
        let folder = tempfile::tempdir().unwrap();
        assert!(
            targets::parse(&target, &bytes, folder.path()),
            "the seed {target} is refused"
        );
        let edit = (
            any::<Index>(),
            0..6_usize,
            prop::sample::select(&INSERTIONS[..]),
        );
        let damage = |edits: Vec<(Index, usize, &[u8])>| {
            let mut bytes = bytes.clone();
            for (at, removed, inserted) in edits {
                let at = at.index(bytes.len());
                bytes.splice(at..bytes.len().min(at + removed), inserted.iter().copied());
            }
            targets::parse(&target, &bytes, folder.path());
            Ok(())
        };
        TestRunner::new(seeded(300))
            .run(&prop::collection::vec(edit, 1..4), damage)
            .expect(&target);
    }
}
